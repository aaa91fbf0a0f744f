// How the values of a delimited line are separated and enclosed.
#pragma once

#include "runtime/base/attr.h"
#include "runtime/text/wtf8.h"

#include <array>
#include <tmmintrin.h>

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
  KTRC_IN_REGISTERS TextBuilder enclose(Arena &arena, TextBuilder line, Str text) const;
  /// Appends a String, enclosed if it must be.
  KTRC_IN_REGISTERS TextBuilder appendString(Arena &arena, TextBuilder line, Str text) const;
  /// Encloses the end of the line, from `start`, if it would break the line.
  KTRC_IN_REGISTERS TextBuilder protect(Arena &arena, TextBuilder line, size_t start) const;
  /// Takes a list of `{name, enclosed}`.
  Str header(Arena &arena, const Attr &columns) const;

  /// Copies 16 bytes, and gives a bit for each that may need an enclosure, or need doubling within one.
  uint32_t copyAndTest(char *to, const char *from) const {
    __m128i block = load16(from);
    store16(to, block);
    return _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_shuffle_epi8(load16(suspects.data()), block), block));
  }

  /// For each value of a byte's low four bits, the suspect byte, if any.
  std::array<char, 16> suspects;
  /// The bit after those of two blocks, or the first bit if the table cannot hold the suspects.
  uint64_t firstUntested = uint64_t{1} << 32;

  std::string separator;
  std::string enclosure;
  bool isForced;
  bool isFixed;
  bool enclosesLineBreaks;

private:
  bool breaksLine(Str text) const;
};

} // namespace ktrc
