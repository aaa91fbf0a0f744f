// How the values of a delimited line are separated and enclosed.
#pragma once

#include "runtime/base/attr.h"
#include "runtime/base/text_builder.h"

#include <array>

namespace ktrc {

/// Immutable once made.
struct LineStyle {
  /// Takes `{forced, fix, line_breaks}`: whether Strings are always enclosed, whether other values are when
  /// they need it, and whether a line break makes them need it.
  LineStyle(const Attr &rules, std::string separator, std::string enclosure);

  bool needsEnclosure(Str text) const;
  /// Whether a number or date that looks like the sample could break the line.
  bool mayBreakLine(Str sample) const;
  /// Appends the text between enclosures, doubling those within it.
  TextBuilder enclose(Arena &arena, TextBuilder line, Str text) const;
  /// Appends a String, enclosed if it must be.
  TextBuilder appendString(Arena &arena, TextBuilder line, Str text) const;
  /// Encloses the end of the line, from `start`, if it would break the line.
  TextBuilder protect(Arena &arena, TextBuilder line, uint32_t start) const;
  /// Takes a list of `{name, enclosed}`.
  Str header(Arena &arena, const Attr &columns) const;

  /// For each value of a byte's low four bits, the byte that sends a String to `appendString`, if any.
  alignas(16) std::array<char, 16> suspects;
  /// All ones when the table cannot hold the suspects, so that every String goes there.
  uint32_t alwaysSuspect = 0;

  std::string separator;
  std::string enclosure;
  bool isForced;
  bool isFixed;
  bool enclosesLineBreaks;

private:
  bool breaksLine(Str text) const;
};

} // namespace ktrc
