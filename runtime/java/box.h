// A value that travels unboxed, such as a String or a Long, where an Object is wanted.
#pragma once

#include "runtime/script/object.h"

namespace ktrc::java {

class Box : public ScriptObject {
public:
  Str className() const final { return name; }
  void trace(Collector &collector) final { collector.visit(value, storage); }
  bool equals(Context &context, ScriptObject &other) final;

  Str name;
  Type storage = Type::Void;
  Value value;
};

/// Null for null. The name of the class is not copied.
ScriptObject *box(Context &context, Value value, Type storage, Str className) noexcept;
ScriptObject *boxString(Context &context, Str text) noexcept;
/// Null if the object is null or no box.
Box *asBox(ScriptObject *object) noexcept;

inline ScriptObject *objectIn(Value value) { return static_cast<ScriptObject *>(value.object); }
inline Value valueOf(ScriptObject *object) { return object ? Value::ofObject(object) : Value(); }

// As in java.util.Objects, these take nulls.
Str textOf(Context &context, ScriptObject *object);
int32_t hashOf(Context &context, ScriptObject *object);
bool areEqual(Context &context, ScriptObject *a, ScriptObject *b);
/// Throws for a null.
int compareObjects(Context &context, ScriptObject *a, ScriptObject *b);

[[noreturn, gnu::cold]] void throwNullPointer(Str what);
/// Takes the simple name of a class of java.lang.
[[noreturn, gnu::cold]] void throwOutOfBounds(Str kind, int64_t index, int64_t length);

/// Float.toString
Str floatText(Arena &arena, double value);

} // namespace ktrc::java
