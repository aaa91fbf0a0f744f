// Owns one reference to a value of the engine. A bare JSValue is always borrowed.
#pragma once

#include <quickjs.h>

#include <utility>

namespace ktrc::quickjs {

/// Thrown in C++ while a script's exception is pending in the engine.
struct Thrown {};

class Handle {
public:
  /// Undefined.
  Handle() = default;
  /// Takes over the result of a call of QuickJS, and throws if that failed.
  Handle(JSContext *js, JSValue value) : js(js), value(value) {
    if (JS_IsException(value)) [[unlikely]]
      throw Thrown();
  }
  Handle(Handle &&other) noexcept : js(other.js), value(other.release()) {}
  Handle &operator=(Handle other) noexcept {
    std::swap(js, other.js);
    std::swap(value, other.value);
    return *this;
  }
  ~Handle() { JS_FreeValue(js, value); }

  static Handle null() { return {nullptr, JS_NULL}; }
  static Handle of(bool flag) { return {nullptr, JS_NewBool(nullptr, flag)}; }
  static Handle number(double number) { return {nullptr, JS_NewFloat64(nullptr, number)}; }

  operator JSValue() const { return value; }
  JSValue release() { return std::exchange(value, JS_UNDEFINED); }

private:
  JSContext *js = nullptr;
  JSValue value = JS_UNDEFINED;
};

/// For the calls of QuickJS that fail with a negative number.
inline int checked(int status) {
  if (status < 0) [[unlikely]]
    throw Thrown();
  return status;
}

inline bool isAbsent(JSValue value) { return JS_IsNull(value) || JS_IsUndefined(value); }

} // namespace ktrc::quickjs
