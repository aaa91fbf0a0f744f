// The types of the scalar IR, and the one cell that holds a value of any of them.
//
// Values own nothing. Text, binary and BigNumber values view bytes in an input chunk, an Arena or the
// executable's constants, all of which may be read `overread` bytes past their end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace ktrc {

enum class Type : uint8_t {
  Void,
  Boolean,
  Integer,
  Number,
  BigNumber,
  Date,
  Timestamp,
  String,
  Binary,
  /// A pointer to a runtime object, such as a compiled regex.
  Object,
  /// A TextBuilder.
  Builder,
  /// A constant Attr.
  Settings,
  /// Only in the signatures of built-ins.
  Any,
};

std::string_view typeName(Type type);
std::optional<Type> typeNamed(std::string_view name);

/// Whether values of the type view bytes, which must be copied to outlive their batch.
constexpr bool holdsBytes(Type type) {
  return type == Type::String || type == Type::Binary || type == Type::BigNumber || type == Type::Settings;
}

constexpr size_t overread = 64;

/// WTF-8 text: UTF-8 that may also hold lone surrogates.
using Str = std::string_view;

struct Bytes {
  std::string_view view;
};

/// A java.math.BigDecimal in a flat, relocatable encoding.
struct BigNumber {
  std::string_view encoded;
};

struct Date {
  int64_t millis;
};

struct Timestamp {
  int64_t millis;
  /// Nanoseconds past `millis`, below one million.
  uint32_t nanos;
};

struct Value {
  union {
    /// Also a Boolean, as 0 or 1, and the milliseconds of a Date or Timestamp.
    int64_t integer = 0;
    double number;
    const char *data;
    void *object;
  };
  /// A count of bytes, or a Timestamp's nanoseconds. Zero in a null.
  uint32_t size = 0;
  /// One in a null, else zero. A Builder, which is never null, keeps its capacity here.
  uint32_t tag = 1;

  bool isNull() const { return tag != 0; }
  Str text() const { return {data, size}; }

  static Value ofInteger(int64_t integer) { return {{.integer = integer}, 0, 0}; }
  static Value ofNumber(double number) { return {{.number = number}, 0, 0}; }
  static Value ofText(Str text) { return {{.data = text.data()}, static_cast<uint32_t>(text.size()), 0}; }
  static Value ofObject(const void *object) { return {{.object = const_cast<void *>(object)}, 0, 0}; }
};

} // namespace ktrc
