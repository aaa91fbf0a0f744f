// The order of Java's numeric primitives.
#pragma once

#include "runtime/java/table.h"

namespace ktrc::java {

/// From one, for double, to seven, for byte. Zero for any other type.
inline int rankOf(const JavaType &type) {
  for (int rank = 1; std::string_view name : {"double", "float", "long", "int", "short", "char", "byte"}) {
    if (type.name == name)
      return rank;
    ++rank;
  }
  return 0;
}

inline bool widens(const JavaType &from, const JavaType &to) {
  return rankOf(to) && rankOf(to) < rankOf(from) && to.name != "char" &&
         !(from.name == "char" && to.name == "short");
}

} // namespace ktrc::java
