// Rhino lists an object's properties in the order that they were added, even those named by numbers.
#pragma once

#include "runtime/quickjs/engine.h"

namespace ktrc::quickjs {

/// QuickJS's own classes.
enum BuiltInClass : JSClassID {
  PlainObjectClass = 1,
  ArrayClass = 2,
  NumberWrapperClass = 4,
  StringWrapperClass = 5,
  BooleanWrapperClass = 6,
};

/// The index that a property's name stands for, if any.
inline std::optional<uint32_t> indexOfAtom(JSAtom name) {
  constexpr uint32_t isIndex = 1U << 31;
  return name & isIndex ? std::optional(name - isIndex) : std::nullopt;
}

/// Visits the names of the object's own enumerable properties. The visitor may change the object.
void forEachKey(Engine &engine, JSValue object, FunctionRef<void(JSAtom name)> visit);

} // namespace ktrc::quickjs
