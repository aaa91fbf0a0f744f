// Code that a script gets hold of while it runs: `eval`, LoadScriptFile and LoadScriptFromTab.
#include "runtime/quickjs/engine.h"
#include "runtime/quickjs/rewrite.h"

#include <map>

namespace ktrc::quickjs {

void addScriptLoading(Engine &engine) {
  engine.defineMethod(engine.host, "rewritten", [&](const Call &call) {
    // As in Rhino, `eval` gives back whatever is no primitive string, a field included.
    return JS_IsString(call[0])
               ? engine.string(rewrite(engine.text(call[0]), "<input>", Runs::Evaluated).source)
               : engine.copy(call[0]);
  });

  // A library that is loaded anew for each row is compiled once.
  struct Loaded {
    std::string source;
    Handle code;
  };
  auto loaded = std::make_shared<std::map<std::string, Loaded>>();
  engine.defineMethod(engine.host, "runScript", [&engine, loaded](const Call &call) {
    std::string name(engine.text(call[0]));
    Str source = engine.text(call[1]);
    Loaded &script = (*loaded)[name];
    if (script.source != source || JS_IsUndefined(script.code)) {
      std::string standard = rewrite(source, name, Runs::Once).source;
      script = {std::string(source), engine.own(JS_Eval(engine.js, standard.c_str(), standard.size(),
                                                        name.c_str(), JS_EVAL_FLAG_COMPILE_ONLY))};
    }
    return engine.run(script.code);
  });
}

} // namespace ktrc::quickjs
