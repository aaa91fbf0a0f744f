// Carries fields into a script and back, with the types that Nashorn would give them.
#pragma once

#include "runtime/quickjs/handle.h"
#include "runtime/streamsets/record.h"

namespace ktrc::streamsets {

using quickjs::Handle;

/// ToString. The bytes lie in the arena.
Str scriptText(JSContext *js, Arena &arena, JSValue value);
inline Handle scriptString(JSContext *js, Str text) {
  return {js, JS_NewStringLen(js, text.data(), text.size())};
}

class ScriptFields {
public:
  /// Takes the prelude's `{map, listMap, list, date}`, which are prototypes.
  ScriptFields(JSContext *js, JSValue prototypes);

  /// The field must last until `forget`.
  Handle toScript(Arena &arena, const Field &field);
  /// `earlier` is what stood in that place before, if anything.
  Field fromScript(Arena &arena, JSValue value, const Field *earlier, int depth = 0);
  Handle newList() const;
  /// Such as NULL_STRING.
  Handle typedNull(FieldType type) const { return wrap(Field::null(type), JS_NULL); }
  /// Ends a run.
  void forget() { numbers.clear(); }

  /// A prototype from which every property reads as null, as a missing key of a Java map does.
  static Handle missingKeys(JSContext *js);

private:
  Handle wrap(const Field &field, JSValue prototype) const;
  Field numberFromScript(Arena &arena, JSValue value) const;
  Field mapFromScript(Arena &arena, JSValue object, const Field *earlier, int depth);

  JSContext *js;
  Handle map, listMap, list, date;
  /// The numeric fields that this run was given.
  std::vector<Field> numbers;
  std::vector<Member> stack;
};

} // namespace ktrc::streamsets
