// Uses the table while running, for the JavaScript engine. The executable must link `symbolsOfTable`.
//
// Objects go where `context.heap` says. A caller that holds them between batches shows them to the collector.
#pragma once

#include "runtime/base/context.h"
#include "runtime/java/table.h"

namespace ktrc::java {

struct TypedValue {
  const JavaType *type;
  Value value;
};

/// The value under the type that it really has: a box is opened, an object gets its own class, and null gets
/// `type("null")`. A value of a primitive type stays as it is.
TypedValue withActualType(TypedValue value);
/// Throws if there is no such conversion, or it fails.
Value convert(Context &context, TypedValue value, const JavaType &to);
Str textOf(Context &context, TypedValue value);

/// Calls a method or constructor, or reads a field. The receiver comes first, unless the member is static.
/// The result has the declared type.
TypedValue invoke(Context &context, Overload overload, std::span<const TypedValue> arguments);

/// Arrays of any type, byte[] included. These throw as Java does.
int64_t arrayLength(TypedValue array);
TypedValue arrayItem(Context &context, TypedValue array, int64_t index);
void setArrayItem(Context &context, TypedValue array, int64_t index, TypedValue item);
TypedValue makeArray(Context &context, const JavaType &item, std::span<const TypedValue> items);

} // namespace ktrc::java
