// What each file that implements Java classes needs.
#pragma once

#include "runtime/base/builtin.h"
#include "runtime/base/error.h"
#include "runtime/java/box.h"
#include "runtime/java/class_row.h"
#include "runtime/script/array.h"

namespace ktrc::java {

/// Runs code of the general runtime, and gives its errors the class that Java would throw.
template <class Code>
decltype(auto) throwingAs(Str kind, Code code) {
  try {
    return code();
  } catch (Error &error) {
    error.kind = kind;
    throw;
  }
}

[[noreturn, gnu::cold]] inline void throwIllegalArgument(Str message) {
  throwJava("java.lang.IllegalArgumentException", message);
}

inline void checkIndex(Str kind, int64_t index, int64_t length) {
  if (index < 0 || index >= length) [[unlikely]]
    throwOutOfBounds(kind, index, length);
}

inline void checkRange(Str kind, int64_t from, int64_t to, int64_t length) {
  if (from < 0 || from > to || to > length) [[unlikely]]
    throwOutOfBounds(kind, from < 0 || to <= length ? from : to, length);
}

inline ScriptArray &makeObjectArray(Context &context, Str className = "java.lang.Object[]") {
  return makeObject<ScriptArray>(context, className, Type::Object);
}

/// Java's int arithmetic for hash codes.
constexpr int32_t mixHash(int32_t hash, int32_t next) { return 31 * hash + next; }

} // namespace ktrc::java
