// The lower half of the regex parser: characters, escapes and classes, under the flags in force.
#pragma once

#include "runtime/regex/char_set.h"

namespace ktrc {

class PatternReader {
protected:
  static constexpr char32_t endOfPattern = 0xFFFFFFFF;

  PatternReader(Str pattern, uint32_t flags, Alphabet alphabet);

  /// The next character, past any comment, if it is not quoted. A quoted one reads as a letter would.
  char32_t peek();
  char32_t take();
  bool accept(char32_t wanted);
  /// The same with no regard for comments, as after a backslash.
  char32_t peekRaw(size_t ahead = 0) const;
  char32_t takeRaw();
  [[noreturn]] void reject(std::string_view reason) const;

  CharSet single(char32_t c) const { return CharSet::range(c, c, flags, alphabet); }
  /// `\d`, `\p{L}` and the like, after the backslash.
  std::optional<CharSet> readClassEscape();
  /// `\n`, `\x41` and the like, after the backslash.
  char32_t readCharacterEscape();
  /// A class, after its opening bracket and through its closing one.
  CharSet readClass();

  uint32_t flags;
  Alphabet alphabet;

private:
  /// Marks a character that stood between `\Q` and `\E`, so that it equals no syntax.
  static constexpr char32_t quoted = 0x40000000;

  CharSet readClassItems();
  CharSet readClassItem();
  CharSet readProperty();
  char32_t readDigits(unsigned base, size_t atLeast, size_t atMost, char32_t limit);

  Str source;
  std::u32string characters;
  size_t position = 0;
};

} // namespace ktrc
