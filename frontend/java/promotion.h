// Java's rules for the types of operands.
#pragma once

#include "runtime/java/primitive_rank.h"

namespace ktrc::frontend::janino {

inline const java::JavaType &boxed(const java::JavaType &type) {
  return type.isPrimitive() && type.counterpart ? *type.counterpart : type;
}
inline const java::JavaType &unboxed(const java::JavaType &type) {
  return !type.isPrimitive() && type.counterpart ? *type.counterpart : type;
}
inline bool isNumber(const java::JavaType &type) { return java::rankOf(unboxed(type)) > 0; }

/// The type in which two numbers are combined: the wider one, and at least int.
inline const java::JavaType &promoted(const java::JavaType &a, const java::JavaType &b) {
  const java::JavaType *widest = &java::type("int");
  for (const java::JavaType *each : {&unboxed(a), &unboxed(b)})
    if (java::rankOf(*each) < java::rankOf(*widest))
      widest = each;
  return *widest;
}

} // namespace ktrc::frontend::janino
