// Emits the use of Java's classes, for the JavaScript and Java front ends alike:
//
//   java::Overload chosen = java::resolve(java::findMembers(*text.type, "substring"), {&indexType}, dialect);
//   JavaValue part = emitMember(b, chosen, {text, index});
//
// Besides these, scalar code may call:
//
//   java.throw(throwable)     java.caught(error) -> Throwable     object.same(a, b)     stack.check()
//   java.bytes_copy(bytes)    a byte[] may view a string or a constant, so a script that stores into any
//                             byte[] must pass each one that it gets from a member or a field through this
#pragma once

#include "ir/builder.h"
#include "runtime/java/table.h"

namespace ktrc::frontend {

struct JavaValue {
  const java::JavaType *type;
  /// Of the type's `storage`. None for void; any null will do for `type("null")`.
  ir::Ref value;
};

/// Calls a method or constructor, or reads a field. The receiver comes first, unless the member is static.
/// Arguments are converted, and nulls throw a NullPointerException where Java would.
JavaValue emitMember(ir::Builder &b, java::Overload overload, const std::vector<JavaValue> &arguments);

/// An assignment or a cast: widens, narrows, boxes, unboxes, and throws a ClassCastException where Java
/// would. Nothing if there is no such conversion.
std::optional<ir::Ref> emitConversion(ir::Builder &b, JavaValue value, const java::JavaType &to);
/// What `"" + value` gives in Java. Never null.
ir::Ref emitText(ir::Builder &b, JavaValue value);
ir::Ref emitInstanceOf(ir::Builder &b, JavaValue value, const java::JavaType &type);
/// Throws a NullPointerException that says what was null.
void emitNullCheck(ir::Builder &b, ir::Ref value, std::string_view what);

// Arrays of any type, byte[] included. Indices are Integers, and are checked.
JavaValue emitArray(ir::Builder &b, const java::JavaType &item, const std::vector<JavaValue> &items);
/// Filled with zeros or nulls.
JavaValue emitArrayOfLength(ir::Builder &b, const java::JavaType &item, ir::Ref length);
ir::Ref emitArrayLength(ir::Builder &b, JavaValue array);
JavaValue emitArrayItem(ir::Builder &b, JavaValue array, ir::Ref index);
void emitSetArrayItem(ir::Builder &b, JavaValue array, ir::Ref index, JavaValue item);

} // namespace ktrc::frontend
