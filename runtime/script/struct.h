// An object with a fixed list of fields, which scalar code defines for itself:
//
//   struct.new(className, layout, fields...)    both strings are constants
//   struct.get(s, index)                        give it its type with `callAs`
//   struct.set(s, index, value)
//
// The layout has a letter for each field: `s` for a String, Binary or BigNumber, `o` for a ScriptObject, `b`
// for a Builder, and `-` for any other. Prefer a struct to a class of its own for what rows make often: one
// that does not escape is dissolved into variables by the compiler.
#pragma once

#include "runtime/script/object.h"

namespace ktrc {

constexpr char layoutLetter(Type type) {
  return holdsBytes(type) ? 's' : type == Type::Object ? 'o' : type == Type::Builder ? 'b' : '-';
}

class ScriptStruct final : public Managed<ScriptStruct> {
public:
  ScriptStruct(Str name, Str layout, Value *fields) : fields(fields), name(name), layout(layout) {}

  Str className() const override { return name; }
  void trace(Collector &collector) override;
  /// A struct that is nothing but a builder shows its text.
  Str toString(Context &context) override;

  void set(Context &context, size_t index, Value value) {
    fields[index] = context.heap ? keptField(context, index, value) : value;
  }

  Value *fields;

private:
  Value keptField(Context &context, size_t index, Value value) const noexcept;

  Str name;
  Str layout;
};

} // namespace ktrc
