// A word in upper case, and a position in it, with the questions that phonetic rules ask about letters
// nearby.
#pragma once

#include "runtime/text/case.h"

namespace ktrc {

class Word {
public:
  Word(Arena &arena, Str text) : letters(toUtf16(arena, toUpperCase(arena, text, CaseRules::General))) {}

  /// The letter at a distance from the position, or zero outside the word.
  char16_t operator[](ptrdiff_t offset) const {
    return static_cast<size_t>(at + offset) < letters.size() ? letters[at + offset] : 0;
  }
  bool isOneOf(ptrdiff_t offset, std::u16string_view set) const {
    return set.find((*this)[offset]) != set.npos;
  }

  /// Whether any of the spellings, which are separated by `|`, starts at the offset.
  bool reads(ptrdiff_t offset, std::string_view spellings) const {
    bool isMatch = true;
    ptrdiff_t next = offset;
    for (char c : spellings) {
      if (c == '|' && isMatch)
        return true;
      isMatch = c == '|' || (isMatch && (*this)[next] == c);
      next = c == '|' ? offset : next + 1;
    }
    return isMatch;
  }
  bool startsWith(std::string_view spellings) const { return reads(-at, spellings); }
  /// How many letters follow the one at the position.
  ptrdiff_t following() const { return std::ssize(letters) - 1 - at; }

  std::u16string_view letters;
  ptrdiff_t at = 0;
};

/// What a rule makes of the letters at the position, and how many of them it takes.
struct Sound {
  std::string_view code;
  ptrdiff_t letters = 1;
};

/// The first four symbols that the rules give, from the position on.
inline Str encodeWord(Arena &arena, Word &word, Sound (*soundAt)(const Word &)) {
  constexpr size_t codeLength = 4;
  TextBuilder code = TextBuilder::start(arena, 2 * codeLength);
  while (code.size < codeLength && word.following() >= 0) {
    Sound sound = soundAt(word);
    code.append(arena, sound.code);
    word.at += sound.letters;
  }
  return code.finish(arena).substr(0, codeLength);
}

/// The code of a letter that stands for itself.
constexpr std::string_view ownCode(char16_t letter) {
  return std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZ").substr(letter - 'A', 1);
}

} // namespace ktrc
