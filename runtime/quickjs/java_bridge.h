// Java's classes and objects as a script sees them. All their behaviour comes from runtime/java/table.h.
#pragma once

#include "runtime/java/invoke.h"
#include "runtime/quickjs/engine.h"

#include <unordered_map>

namespace ktrc::quickjs {

/// Null if the value is no Java object or array.
const java::TypedValue *javaValueOf(JSValue value);

class JavaBridge {
public:
  explicit JavaBridge(Engine &engine);

  /// A primitive becomes the script's own, and anything else, even a String, a Java object.
  Handle wrap(java::TypedValue value);
  /// Converts as for a parameter of this type.
  java::TypedValue unwrap(JSValue value, const java::JavaType &wanted);
  /// A Java object is its text, unless a number is preferred and it is one.
  Handle primitiveOf(java::TypedValue value, bool prefersNumber);

  /// Makes the wrapper keep the value alive. Its opaque is then a TypedValue, and its class must use
  /// `finalize`.
  void attach(JSValue wrapper, java::TypedValue value);
  static void finalize(JSRuntime *runtime, JSValue wrapper);

  /// Call it only between rows.
  void collectIfDue();
  /// Drops the script's values that Java objects hold.
  void releaseScriptValues();

private:
  /// What a wrapper points to. Any bytes of the value follow it.
  struct Cell {
    java::TypedValue held;
    /// Not counted as a reference.
    JSValue wrapper;
    /// The ring of all cells that point into the heap.
    Cell *previous = this;
    Cell *next = this;
  };
  struct SameValue {
    size_t operator()(const java::TypedValue &value) const;
    bool operator()(const java::TypedValue &a, const java::TypedValue &b) const;
  };
  class Overloads;

  /// The type that overloads are weighed against.
  const java::JavaType &typeOfArgument(JSValue value, bool objectsAreText) const;
  JSValue prototypeFor(const java::JavaType &type);
  void defineMembers(JSValue target, const java::JavaType &type, bool onlyStatic);
  Handle makeClass(const java::JavaType &type);
  void addArrays();

  Engine &engine;
  Heap heap;
  Cell roots;
  /// Rhino's `==` compares Java's strings and numbers by value, so equal ones share a wrapper.
  std::unordered_map<java::TypedValue, Cell *, SameValue, SameValue> shared;
  std::unordered_map<const java::JavaType *, JSValue> prototypes;
  JSValue stringPrototype;
  JSValue arrayPrototype;
};

} // namespace ktrc::quickjs
