// Values from and to the text that servers speak. Times without an offset are on the run's clocks.
#pragma once

#include "runtime/base/arena.h"

namespace ktrc::db {

/// Text and bytes are copied. Throws if the text is no value of the type.
Value parseCell(Arena &arena, std::string_view text, Type type);
/// For drivers that are given a column's value as a number.
Value cellOfNumber(Arena &arena, double number, Type type);

/// Room for `writeTime`, or for a number.
constexpr size_t longestScalar = 64;

struct TimeStyle {
  /// Of a second. More are rounded, halves up.
  int digits = 6;
  bool withOffset = false;
};
/// `2024-02-29 13:14:15.123`. Returns the end.
char *writeTime(char *to, Value value, TimeStyle style);
/// The text of a value that is not null. A Boolean is 1 or 0; text and bytes are not copied.
Str formatCell(Arena &arena, Value value, Type type, TimeStyle style = {});

/// What a Boolean is written as where the connection has no such type.
inline Value yesOrNo(Value flag) { return flag.isNull() ? flag : Value::ofText(flag.integer ? "Y" : "N"); }

} // namespace ktrc::db
