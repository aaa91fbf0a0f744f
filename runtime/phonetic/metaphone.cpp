// Lawrence Philips's Metaphone, in the variant that Kettle has from Commons Codec.
#include "runtime/base/builtin.h"
#include "runtime/phonetic/word.h"

namespace ktrc {

static bool isVowel(const Word &w, ptrdiff_t offset) { return w.isOneOf(offset, u"AEIOU"); }
static bool isFrontVowel(const Word &w, ptrdiff_t offset) { return w.isOneOf(offset, u"EIY"); }

static Sound soundOfC(const Word &w) {
  if (isFrontVowel(w, 1))
    return {w[-1] == 'S' ? "" : w.reads(0, "CIA") ? "X" : "S"};
  return {w[1] != 'H' || w[-1] == 'S' || (w.at == 0 && isVowel(w, 2)) ? "K" : "X"};
}

static Sound soundAt(const Word &w) {
  if (w[0] == w[-1] && w[0] != 'C')
    return {};
  if (isVowel(w, 0))
    return {w.at == 0 ? ownCode(w[0]) : ""};
  switch (w[0]) {
  case 'B':
    return {w[-1] == 'M' && w.following() == 0 ? "" : "B"};
  case 'C':
    return soundOfC(w);
  case 'D':
    return w[1] == 'G' && isFrontVowel(w, 2) ? Sound{"J", 3} : Sound{"T"};
  case 'G':
    if ((w[1] == 'H' && !isVowel(w, 2)) || (w[1] == 'N' && w.at > 0))
      return {};
    return {isFrontVowel(w, 1) ? "J" : "K"};
  case 'H':
    return {isVowel(w, 1) && !w.isOneOf(-1, u"CSPTG") ? "H" : ""};
  case 'K':
    return {w[-1] == 'C' ? "" : "K"};
  case 'P':
    return {w[1] == 'H' ? "F" : "P"};
  case 'Q':
    return {"K"};
  case 'S':
    return {w.reads(1, "H|IO|IA") ? "X" : "S"};
  case 'T':
    return {w.reads(1, "IA|IO") ? "X" : w.reads(1, "CH") ? "" : w[1] == 'H' ? "0" : "T"};
  case 'V':
    return {"F"};
  case 'W':
  case 'Y':
    return {isVowel(w, 1) ? ownCode(w[0]) : ""};
  case 'X':
    return {"KS"};
  case 'Z':
    return {"S"};
  default:
    return {w.isOneOf(0, u"FJLMNR") ? ownCode(w[0]) : ""};
  }
}

static Str metaphone(Context &context, Str text) noexcept {
  Arena &arena = context.arena;
  if (utf16Length(text) == 1)
    return toUpperCase(arena, text, CaseRules::General);
  Word word(arena, text);
  auto respellStart = [&](size_t size, char16_t letter) {
    char16_t *letters = arena.allocateArray<char16_t>(word.letters.size());
    letters[0] = letter;
    word.letters = {letters, 1 + word.letters.copy(letters + 1, word.letters.size(), size)};
  };
  if (word.startsWith("KN|GN|PN|AE|WR"))
    word.letters.remove_prefix(1);
  else if (word.startsWith("WH"))
    respellStart(2, 'W');
  else if (word.startsWith("X"))
    respellStart(1, 'S');
  return encodeWord(arena, word, soundAt);
}
KTRC_BUILTIN(phonetic_metaphone, metaphone, Pure);

} // namespace ktrc
