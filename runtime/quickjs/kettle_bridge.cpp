// Calls Kettle's functions by their rows in runtime/javascript/kettle_functions.h.
#include "runtime/base/ascii.h"
#include "runtime/base/builtin_table.h"
#include "runtime/java/box.h"
#include "runtime/javascript/kettle_functions.h"
#include "runtime/quickjs/fields.h"
#include "runtime/quickjs/java_bridge.h"
#include "runtime/text/text_list.h"

#include <cmath>
#include <map>

namespace ktrc::quickjs {
namespace {

using javascript::Gives;
using javascript::KettleFunction;

struct Signature {
  explicit Signature(const KettleFunction &row)
      : row(row), builtin(*findBuiltin(row.builtin)), letters(row.parameters),
        repeats(letters.ends_with('*')), takesStep(letters.starts_with('t')) {
    letters = letters.substr(takesStep, letters.size() - takesStep - repeats);
  }

  bool takes(size_t count) const { return repeats ? count + 1 >= letters.size() : count == letters.size(); }
  char letterAt(size_t position) const { return letters[std::min(position, letters.size() - 1)]; }

  const KettleFunction &row;
  const Builtin &builtin;
  /// One for each of the script's arguments.
  std::string_view letters;
  bool repeats;
  bool takesStep;
};

Value argumentOf(Engine &engine, JSValue value, char letter) {
  switch (asciiLower(letter)) {
  case 'n':
    return Value::ofNumber(engine.number(value));
  case 'b':
    return Value::ofInteger(engine.truth(value));
  case 'd':
    return JS_IsNull(value) ? Value() : dateOf(engine, value);
  default:
    return letter == 'o' && isAbsent(value) ? Value() : Value::ofText(engine.text(value));
  }
}

Handle stringsOf(Engine &engine, const TextList &list) {
  std::vector<java::TypedValue> items;
  const java::JavaType &string = java::fieldType(Type::String);
  for (Str item : list.items())
    items.push_back({&string, item.data() ? Value::ofText(item) : Value()});
  return engine.java->wrap(java::makeArray(engine.context, string, items));
}

Handle constantOf(Gives gives) {
  if (gives == Gives::NotANumber)
    return Handle::number(NAN);
  return gives == Gives::Null ? Handle::null() : gives == Gives::False ? Handle::of(false) : Handle();
}

Handle invoke(Engine &engine, const Signature &signature, const Call &call) {
  const KettleFunction &row = signature.row;
  bool lacksOne = false;
  for (size_t i = 0; i < call.size(); ++i) {
    if (char letter = signature.letterAt(i);
        !isAbsent(call[i]) || letter == 'o' || letter != asciiLower(letter))
      continue;
    if (JS_IsNull(call[i]))
      return constantOf(row.ifNull);
    lacksOne = true;
  }
  if (lacksOne)
    return constantOf(row.ifUndefined);

  Value *arguments = engine.context.arena.allocateArray<Value>(call.size() + 1), result;
  uint32_t count = 0;
  if (signature.takesStep)
    arguments[count++] = Value::ofObject(&engine.step);
  for (size_t i = 0; i < call.size(); ++i)
    arguments[count++] = argumentOf(engine, call[i], signature.letterAt(i));
  signature.builtin.function(engine.context, arguments, count, result);
  if (row.result < Gives::String)
    return constantOf(row.result);
  if (row.result == Gives::Strings && !result.isNull())
    return stringsOf(engine, *static_cast<const TextList *>(result.object));
  return scriptValueOf(engine, result, signature.builtin.result);
}

} // namespace

void addKettleFunctions(Engine &engine) {
  std::map<std::string_view, std::vector<Signature>> functions;
  for (const KettleFunction &row : javascript::kettleFunctions())
    functions[row.name].emplace_back(row);
  for (auto &[name, signatures] : functions)
    engine.defineMethod(
        engine.global, name, [&engine, name, signatures = std::move(signatures)](const Call &call) {
          for (const Signature &signature : signatures)
            if (signature.takes(call.size()))
              return invoke(engine, signature, call);
          fail("`{}` does not take {} argument{}", name, call.size(), call.size() == 1 ? "" : "s");
        });
  engine.defineMethod(engine.global, "isDate", [](const Call &call) {
    const java::TypedValue *held = javaValueOf(call[0]);
    if (isAbsent(call[0]))
      return constantOf(JS_IsNull(call[0]) ? Gives::Null : Gives::Undefined);
    return Handle::of(timeOfDate(call[0]) || (held && (held->type->storage == Type::Date ||
                                                       held->type->storage == Type::Timestamp)));
  });
}

} // namespace ktrc::quickjs
