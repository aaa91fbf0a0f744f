// How natively compiled JavaScript tells values apart when their type is known only while running.
//
// A value is a tag and a payload. The tag's low half is its shape, which the compiler assigns: a kind, the
// payload's type, and a serial number for what only the compiler knows, such as which function or which Java
// class. The high half gives an identity to the objects that travel unboxed, such as a field's wrapper.
#pragma once

#include "runtime/base/value.h"

namespace ktrc::javascript {

enum class Kind : uint8_t {
  /// A hole in an array, or a variable that does not exist.
  Missing,
  Undefined,
  Null,
  Boolean,
  Number,
  String,
  /// These three are a Table.
  Array,
  Object,
  Error,
  /// A ScriptStruct that holds the time as a Number.
  Date,
  Regex,
  Function,
  /// One of Kettle's functions.
  KettleFunction,
  /// An object such as `Math` or `_step_`, with an Integer that its methods understand.
  Host,
  /// An object of the library whose properties are variables, so that it costs nothing.
  Record,
  Java,
  JavaClass,
  JavaPackage,
};

using Shape = uint32_t;

constexpr Shape makeShape(Kind kind, Type storage = Type::Void, uint32_t serial = 0) {
  return static_cast<Shape>(kind) | static_cast<Shape>(storage) << 5 | serial << 9;
}
/// Marks the object that Rhino wraps a field's string, number or boolean in.
constexpr Shape wrapperBit = 1U << 30;

constexpr Kind kindOf(int64_t tag) { return static_cast<Kind>(tag & 31); }
constexpr Type storageOf(int64_t tag) { return static_cast<Type>(tag >> 5 & 15); }
constexpr uint32_t serialOf(Shape shape) { return (shape & ~wrapperBit) >> 9; }

constexpr Shape missingShape = makeShape(Kind::Missing);
constexpr Shape undefinedShape = makeShape(Kind::Undefined);
constexpr Shape nullShape = makeShape(Kind::Null);
constexpr Shape booleanShape = makeShape(Kind::Boolean, Type::Boolean);
constexpr Shape numberShape = makeShape(Kind::Number, Type::Number);
constexpr Shape stringShape = makeShape(Kind::String, Type::String);

} // namespace ktrc::javascript
