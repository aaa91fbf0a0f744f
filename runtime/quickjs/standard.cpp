// Dates and regexes, which are QuickJS's own and so lack Rhino's quirks.
#include "runtime/quickjs/engine.h"

namespace ktrc::quickjs {

void addDates(Engine &engine) { checked(JS_AddIntrinsicDate(engine.js)); }
void addRegexes(Engine &engine) { checked(JS_AddIntrinsicRegExp(engine.js)); }
void addStandardFunctions(Engine &engine) {
  engine.define(engine.host, "regex", engine.get(engine.global, "RegExp"));
}

std::optional<double> timeOfDate(JSValue value) {
  constexpr JSClassID builtInDate = 10;
  constexpr size_t offsetOfTime = 48;
  if (JS_GetClassID(value) != builtInDate)
    return std::nullopt;
  JSValue time =
      *reinterpret_cast<const JSValue *>(static_cast<const char *>(JS_VALUE_GET_PTR(value)) + offsetOfTime);
  return JS_VALUE_GET_TAG(time) == JS_TAG_INT ? JS_VALUE_GET_INT(time) : JS_VALUE_GET_FLOAT64(time);
}

} // namespace ktrc::quickjs
