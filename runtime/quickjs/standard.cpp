// The standard functions where Rhino has habits of its own. They call the built-ins of the native tier.
#include "runtime/number/java_number.h"
#include "runtime/quickjs/engine.h"

#include <algorithm>

extern "C" ktrc::Builtin::Function ktrc_js_decode_uri, ktrc_js_encode_uri, ktrc_js_parse_float,
    ktrc_js_parse_int, ktrc_js_radix_text, ktrc_js_round, ktrc_js_to_exponential, ktrc_js_to_fixed,
    ktrc_js_to_precision, ktrc_js_trim, ktrc_string_lower, ktrc_string_upper;

namespace ktrc::quickjs {

static void addGlobalFunctions(Engine &engine) {
  engine.defineMethod(engine.global, "isNaN",
                      [&](const Call &call) { return Handle::of(std::isnan(engine.number(call[0]))); });
  engine.defineMethod(engine.global, "parseFloat", [&](const Call &call) {
    return Handle::number(engine.invoke(ktrc_js_parse_float, {engine.textValue(call[0])}).number);
  });
  engine.defineMethod(engine.global, "parseInt", [&](const Call &call) {
    Value text = engine.textValue(call[0]);
    int32_t radix;
    checked(JS_ToInt32(engine.js, &radix, call[1]));
    return Handle::number(engine.invoke(ktrc_js_parse_int, {text, Value::ofInteger(radix)}).number);
  });
  for (auto [name, builtin] :
       {std::pair("encodeURI", &ktrc_js_encode_uri), {"decodeURI", &ktrc_js_decode_uri}})
    for (bool isWhole : {true, false})
      engine.defineMethod(
          engine.global, name + std::string(isWhole ? "" : "Component"),
          [&engine, builtin, isWhole](const Call &call) {
            return engine.string(
                engine.invoke(builtin, {engine.textValue(call[0]), Value::ofInteger(isWhole)}).text());
          });
  engine.defineMethod(engine.get(engine.global, "Math"), "round", [&](const Call &call) {
    return Handle::number(engine.invoke(ktrc_js_round, {Value::ofNumber(engine.number(call[0]))}).number);
  });
}

static void addNumberMethods(Engine &engine) {
  // With no argument, a method takes this one. With none either, it gives the number's usual text.
  auto add = [&](const char *name, Builtin::Function *builtin, std::optional<int64_t> usual) {
    engine.defineMethod(engine.prototypeOf("Number"), name, [&engine, builtin, usual](const Call &call) {
      double number = engine.number(call.self);
      std::optional<int64_t> digits =
          JS_IsUndefined(call[0]) ? usual : truncateToLong(engine.number(call[0]));
      if (!digits)
        return engine.own(JS_ToString(engine.js, Handle::number(number)));
      return engine.string(
          engine.invoke(builtin, {Value::ofNumber(number), Value::ofInteger(*digits)}).text());
    });
  };
  add("toString", ktrc_js_radix_text, std::nullopt);
  add("toPrecision", ktrc_js_to_precision, std::nullopt);
  add("toFixed", ktrc_js_to_fixed, 0);
  add("toExponential", ktrc_js_to_exponential, -1);
}

static void addStringMethods(Engine &engine) {
  Handle strings = engine.prototypeOf("String");
  for (auto [name, builtin] : {std::pair("trim", &ktrc_js_trim),
                               {"toUpperCase", &ktrc_string_upper},
                               {"toLocaleUpperCase", &ktrc_string_upper},
                               {"toLowerCase", &ktrc_string_lower},
                               {"toLocaleLowerCase", &ktrc_string_lower}})
    engine.defineMethod(strings, name, [&engine, builtin](const Call &call) {
      return engine.string(engine.invoke(builtin, {engine.textValue(call.self)}).text());
    });
  // An end that is given as undefined counts as zero.
  for (const char *name : {"slice", "substr"})
    engine.defineMethod(
        strings, name, [&engine, standard = engine.get(strings, name).release()](const Call &call) {
          return engine.call(standard,
                             {call[0], call.size() > 1 && JS_IsUndefined(call[1]) ? JS_FALSE : call[1]},
                             call.self);
        });
}

void addStandardFunctions(Engine &engine) {
  addGlobalFunctions(engine);
  addNumberMethods(engine);
  addStringMethods(engine);
}

} // namespace ktrc::quickjs
