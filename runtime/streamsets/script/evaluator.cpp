// The JavaScript Evaluator, on QuickJS with standard JavaScript, which is what Nashorn speaks.
//
// Every run of a script has new globals. The main script is wrapped in a function, so that its variables are
// new at no cost, and it gets a new realm only after a run that has left globals behind.
#include "runtime/base/environment.h"
#include "runtime/base/split.h"
#include "runtime/engine/program.h"
#include "runtime/quickjs/allocator.h"
#include "runtime/quickjs/standard_regexes.h"
#include "runtime/regex/regex.h"
#include "runtime/streamsets/script/fields.h"
#include "runtime/streamsets/script/libraries.h"
#include "runtime/streamsets/script/prelude.h"
#include "runtime/streamsets/stage.h"
#include "runtime/time/date_format.h"

#include <algorithm>
#include <map>

namespace ktrc::streamsets {
namespace {

using quickjs::checked;
using quickjs::Thrown;

class JavaScriptEvaluator final : public Stage {
public:
  using Stage::Stage;

  Order order() const override { return Order::InOrder; }

  void close(Outcome) override {
    if (!std::exchange(isInitialised, false))
      return;
    try {
      runOnce("destroyScript", "SCRIPTING_09");
    } catch (const Error &error) {
      step.log(LogLevel::Error, error.message);
    }
  }

private:
  using Self = JavaScriptEvaluator;
  /// Native functions see at least two arguments.
  using Arguments = const JSValue *;

  void prepare() override {
    runsPerRecord = text("processingMode") == "RECORD";
    std::string source(text("script"));
    auto mentions = [&](Str word) { return source.find(word) != Str::npos; };
    // A library sees only true globals.
    isWrapped = !Regex(R"((?<![\w$.])load\s*\()").find(lasting.copy(source));
    makesFunctions = !isWrapped || mentions("unction") || mentions("=>") || mentions("eval");
    mainCode = compileScript(isWrapped ? "(function () {" + source + "\n})" : source, "script");
    preludeCode = compileScript(prelude, "prelude");
    for (const Attr &grant : settings["grants"].items())
      grants.push_back(grant.text());
    std::string further = environment.properties.get("KTRC_ALLOW_READ");
    for (Str grant : splitAtAny(further, "\n"))
      grants.emplace_back(grant);
    startEngine();
    runOnce("initScript", "SCRIPTING_08");
    isInitialised = true;
  }

  void startEngine() {
    runtime = JS_NewRuntime2(&quickjs::Allocator::functions, &allocator);
    if (!runtime || !(js = JS_NewContext(runtime)))
      throw std::bad_alloc();
    JS_SetRuntimeOpaque(runtime, this);
    // A stop interrupts the main script, but lets the destroy script run.
    JS_SetInterruptHandler(
        runtime,
        [](JSRuntime *, void *opaque) -> int {
          auto &self = *static_cast<Self *>(opaque);
          return self.work && self.step.scope->isStopped();
        },
        this);
    regexes.emplace(js);
    host = own(JS_NewObject(js));
    put(host, "missingKeys", ScriptFields::missingKeys(js));
    put(host, "hasShortNames", Handle::of(settings["hasShortNames"].flag()));
    addNative<&Self::adopt>("adopt");
    addNative<&Self::write>("write");
    addNative<&Self::sendToError>("reject");
    addNative<&Self::toEvent>("toEvent");
    addNative<&Self::createRecord>("createRecord");
    addNative<&Self::createEvent>("createEvent");
    addNative<&Self::getFieldNull>("getFieldNull");
    addNative<&Self::isStopped>("isStopped");
    addNative<&Self::log>("log");
    addNative<&Self::load>("load");
    addNative<&Self::dateText>("dateText");
    addNative<&Self::refuse>("refuse");
  }

  template <Handle (Self::*method)(Arguments)>
  void addNative(const char *name) {
    auto call = [](JSContext *js, JSValue, int, JSValue *arguments) {
      Self &self = *static_cast<Self *>(JS_GetRuntimeOpaque(JS_GetRuntime(js)));
      try {
        return (self.*method)(arguments).release();
      } catch (const Thrown &) {
      } catch (const Error &error) {
        self.throwInScript(error);
      } catch (const std::exception &other) {
        self.throwInScript(Error(other.what(), Severity::Fatal));
      }
      return JS_EXCEPTION;
    };
    put(host, name, own(JS_NewCFunction(js, call, name, 2)));
  }

  void throwInScript(const Error &error) {
    JS_ThrowTypeError(js, "%s", error.message.c_str());
    if (error.severity != Severity::Catchable) {
      fatal = error;
      JS_SetUncatchableException(js, true);
    }
  }

  Handle own(JSValue value) const { return {js, value}; }
  Handle get(JSValue object, const char *name) const { return own(JS_GetPropertyStr(js, object, name)); }
  void put(JSValue object, const char *name, Handle value) const {
    checked(JS_DefinePropertyValueStr(js, object, name, value.release(), JS_PROP_C_W_E));
  }
  Arena &arena() { return work ? work->context.arena : lasting; }
  Str stringOf(JSValue value) { return scriptText(js, arena(), value); }

  Handle read(std::string_view code) const {
    return {realm, JS_ReadObject(realm, reinterpret_cast<const uint8_t *>(code.data()), code.size(),
                                 JS_READ_OBJ_BYTECODE)};
  }
  Handle run(std::string_view code) const { return own(JS_EvalFunction(realm, read(code).release())); }

  /// Nashorn's result is a Java double, even where it is whole.
  void makeResultDouble(JSValue owner, const char *name) const {
    auto call = [](JSContext *js, JSValue self, int count, JSValue *arguments, int, JSValue *standard) {
      JSValue result = JS_Call(js, *standard, self, count, arguments);
      return JS_VALUE_GET_TAG(result) == JS_TAG_INT ? __JS_NewFloat64(js, JS_VALUE_GET_INT(result)) : result;
    };
    Handle standard = get(owner, name);
    JSValue data = standard;
    checked(JS_SetPropertyStr(js, owner, name, JS_NewCFunctionData(realm, call, 1, 0, 1, &data)));
  }

  /// The old realm lives on for as long as `state` holds a function of it.
  void enterNewRealm() {
    mainFunction = {};
    if (realm)
      JS_FreeContext(realm);
    if (!(realm = JS_NewContext(runtime)))
      throw std::bad_alloc();
    regexes->install(realm);
    global = own(JS_GetGlobalObject(realm));
    for (const char *name : {"parseInt", "parseFloat"})
      makeResultDouble(global, name);
    for (const char *name : {"round", "floor", "ceil"})
      makeResultDouble(get(global, "Math"), name);
    JSValue argument = host;
    own(JS_Call(realm, run(preludeCode), JS_UNDEFINED, 1, &argument));
    standardGlobals = visitGlobalsFrom(SIZE_MAX, [](JSAtom) {});
  }

  /// Gives their number.
  size_t visitGlobalsFrom(size_t first, FunctionRef<void(JSAtom)> visit) const {
    JSPropertyEnum *names;
    uint32_t count;
    checked(JS_GetOwnPropertyNames(js, &names, &count, global, JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY));
    for (size_t i = first; i < count; ++i)
      visit(names[i].atom);
    JS_FreePropertyEnum(js, names, count);
    return count;
  }

  /// Turns the script's exception into an Error.
  void guarded(Str code, Severity severity, FunctionRef<void()> script) {
    JS_UpdateStackTop(runtime);
    try {
      script();
    } catch (const Thrown &) {
      Handle thrown = own(JS_GetException(js));
      if (fatal)
        throw *std::exchange(fatal, std::nullopt);
      if (work && step.scope->isStopped())
        throw Error("stopped by a signal", Severity::Fatal);
      throw Error(fmt::format("{} - {}", code, describe(thrown)), severity);
    }
  }

  std::string describe(JSValue thrown) {
    try {
      std::string message(stringOf(thrown));
      if (JS_IsError(js, thrown))
        for (Str frame : splitAtAny(stringOf(get(thrown, "stack")), "\n"))
          if (!frame.ends_with("(native)") && frame.find("(prelude:") == Str::npos)
            return fmt::format("{}, {}", message, frame.substr(frame.find_first_not_of(' ')));
      return message;
    } catch (const Thrown &) {
      own(JS_GetException(js));
      return "the script threw a value that has no text";
    }
  }

  void runOnce(const char *key, Str errorCode) {
    if (std::string source(text(key)); !source.empty())
      guarded(errorCode, Severity::Fatal, [&] {
        enterNewRealm();
        run(compileScript(source, key));
      });
  }

  void processBatch(Work &current, std::span<const Record *const> records) override {
    struct Leave {
      ~Leave() { work = nullptr; }
      Work *&work;
    } leave{work = &current};
    if (runsPerRecord)
      return Stage::processBatch(current, records);
    guarded("SCRIPTING_06", Severity::Fatal, [&] { runMain(records); });
  }

  void process(Work &, const Record &record) override {
    const Record *only = &record;
    guarded("SCRIPTING_05", Severity::Catchable, [&] { runMain({&only, 1}); });
  }

  void runMain(std::span<const Record *const> records) {
    bool isStale = JS_IsUndefined(mainFunction);
    if (!isStale)
      visitGlobalsFrom(standardGlobals, [&](JSAtom name) {
        isStale |= makesFunctions || JS_DeleteProperty(js, global, name, 0) != 1;
      });
    if (isStale)
      enterNewRealm();
    fields->forget();
    firstTicket += known.size();
    known.clear();
    Handle list = fields->newList();
    for (size_t i = 0; i < records.size(); ++i)
      checked(JS_DefinePropertyValueUint32(js, list, i, show(*records[i]).release(), JS_PROP_C_W_E));
    put(get(global, "sdc"), "records", own(JS_DupValue(js, list)));
    put(global, "records", std::move(list));
    if (!isWrapped)
      return void(run(mainCode));
    if (isStale)
      mainFunction = run(mainCode);
    own(JS_Call(realm, mainFunction, global, 0, nullptr));
  }

  /// The script's view of a record. Its hidden ticket leads back to the record, during this run.
  Handle show(const Record &record) {
    Handle object = own(JS_NewObjectProto(js, recordPrototype));
    put(object, "value", fields->toScript(arena(), record.root));
    put(object, "attributes",
        fields->toScript(arena(), Field::ofMembers(arena(), record.attributes.members())));
    put(object, "sourceId", scriptString(js, record.id(arena())));
    checked(JS_DefinePropertyValueStr(js, object, "$ticket", JS_NewInt64(js, firstTicket + known.size()), 0));
    known.push_back(&record);
    return object;
  }

  const Record &behind(JSValue object) {
    Handle ticket = JS_IsObject(object) ? get(object, "$ticket") : Handle();
    int64_t number;
    if (!JS_IsNumber(ticket) || JS_ToInt64(js, &number, ticket) < 0)
      fail("expected a record, from `records` or `createRecord`");
    size_t index = number - firstTicket;
    return index < known.size() ? *known[index]
                                : arena().make<Record>(Record{.source = stringOf(get(object, "sourceId"))});
  }

  const Record &take(JSValue object) {
    if (!work)
      fail("only the main script can send records");
    const Record &before = behind(object);
    Record &record = before.edited(arena());
    // A record that the script made has no earlier form.
    if (before.number == 0 && !before.original)
      record.original = nullptr;
    record.root = fields->fromScript(arena(), get(object, "value"), &before.root);
    record.attributes = fields->fromScript(arena(), get(object, "attributes"), &before.attributes);
    if (!record.attributes.isMap())
      fail("a record's attributes must be a map");
    for (const Member &attribute : record.attributes.members())
      const_cast<Field &>(attribute.value) = converted(arena(), attribute.value, FieldType::String);
    return record;
  }

  /// Called by the first prelude, once it has made the prototypes.
  Handle adopt(Arguments) {
    fields.emplace(js, get(host, "prototypes"));
    recordPrototype = get(host, "recordPrototype");
    Handle nulls = own(JS_NewObject(js));
    for (Str type : fieldTypeNames())
      put(nulls, fmt::format("NULL_{}", type).c_str(), fields->typedNull(fieldTypeNamed(type)));
    put(host, "nulls", std::move(nulls));
    Field parameters = Field::ofMembers(lasting, {}), userParams = parameters;
    for (const auto &[name, value] : step.scope->parameters)
      parameters = parameters.with(lasting, name, Field::ofText(value));
    for (const Attr &entry : settings["userParams"].items())
      userParams = userParams.with(lasting, entry["key"].text(), Field::ofText(text(entry["value"])));
    put(host, "parameters", fields->toScript(lasting, parameters));
    put(host, "userParams", fields->toScript(lasting, userParams));
    return {};
  }

  Handle write(Arguments arguments) {
    const Record &record = take(arguments[0]);
    emit(*work, record);
    return {};
  }
  Handle sendToError(Arguments arguments) {
    const Record &record = take(arguments[0]);
    reject(*work, record,
           fmt::format("SCRIPTING_04 - Script sent record to error: {}", stringOf(arguments[1])));
    return {};
  }
  Handle toEvent(Arguments arguments) {
    const Record &record = take(arguments[0]);
    emit(*work, record, eventPort);
    return {};
  }
  Handle createRecord(Arguments arguments) {
    return show(arena().make<Record>(Record{.source = stringOf(arguments[0])}));
  }
  Handle createEvent(Arguments arguments) {
    int64_t version;
    checked(JS_ToInt64(js, &version, arguments[1]));
    return show(makeEvent(arena(), stringOf(arguments[0]), version, {}));
  }
  Handle getFieldNull(Arguments arguments) {
    const Field *field = findField(behind(arguments[0]).root, parsePath(arena(), stringOf(arguments[1])));
    if (field && field->isNull)
      return get(get(host, "nulls"), fmt::format("NULL_{}", nameOf(field->type)).c_str());
    return field ? fields->toScript(arena(), *field) : Handle::null();
  }
  Handle isStopped(Arguments) { return Handle::of(step.scope->isStopped()); }
  Handle dateText(Arguments arguments) {
    int64_t millis;
    checked(JS_ToInt64(js, &millis, arguments[0]));
    return scriptString(js, javaDateText(millis));
  }
  Handle refuse(Arguments arguments) {
    throw Error(fmt::format("the script uses `{}`, but a pipeline's scripts cannot reach Java classes",
                            stringOf(arguments[0])),
                Severity::Fatal);
  }

  Handle log(Arguments arguments) {
    constexpr LogLevel levels[] = {LogLevel::Error, LogLevel::Minimal, LogLevel::Basic, LogLevel::Debug,
                                   LogLevel::Rowlevel};
    LogLevel level = levels[JS_VALUE_GET_INT(arguments[0])];
    work ? work->morsel.log(step, level, stringOf(arguments[1])) : step.log(level, stringOf(arguments[1]));
    return {};
  }

  Handle load(Arguments arguments) {
    std::string location(stringOf(arguments[0]));
    for (const Attr &library : settings["libraries"].items())
      if (library["location"].text() == location)
        return run(library["code"].text());
    std::string &code = loaded[location];
    if (code.empty()) {
      std::string path = grantedPath(location, grants);
      code = compileScript(readScript(path), path);
    }
    return run(code);
  }

  bool runsPerRecord = false;
  bool isWrapped = false;
  /// Whether a run may leave functions behind, which must keep their globals.
  bool makesFunctions = false;
  bool isInitialised = false;
  std::string mainCode;
  std::string preludeCode;
  std::vector<std::string> grants;
  /// By location, the libraries that were compiled during the run.
  std::map<std::string, std::string> loaded;

  // It frees the whole engine at once, and so must outlive the members below.
  quickjs::Allocator allocator;
  JSRuntime *runtime = nullptr;
  /// Lasts throughout, and runs no script.
  JSContext *js = nullptr;
  JSContext *realm = nullptr;
  std::optional<quickjs::StandardRegexes> regexes;
  std::optional<ScriptFields> fields;
  Handle host, global, mainFunction, recordPrototype;
  size_t standardGlobals = 0;

  /// Null outside the main script.
  Work *work = nullptr;
  std::vector<const Record *> known;
  size_t firstTicket = 0;
  /// What the pending exception stands for, if no script may catch it.
  std::optional<Error> fatal;
};

} // namespace

KTRC_OPERATOR(sdc_javascript, JavaScriptEvaluator);

} // namespace ktrc::streamsets
