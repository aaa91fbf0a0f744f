// American and refined Soundex: the first letter, then a digit for each run of like consonants.
#include "runtime/base/builtin.h"
#include "runtime/base/error.h"
#include "runtime/phonetic/word.h"
#include "runtime/text/character.h"

namespace ktrc {

/// The digits of A to Z. In the American code `0` only parts two runs, and `-` does not even do that.
constexpr Str americanDigits = "0123012-02245501262301-202";
constexpr Str refinedDigits = "01360240043788015936020505";

template <bool isRefined>
static Str soundex(Context &context, Str text) {
  Arena &arena = context.arena;
  Word word(arena, text);
  TextBuilder code = TextBuilder::start(arena, 16);
  char previous = 0;
  for (char16_t letter : word.letters) {
    if (!isLetter(letter) || (!isRefined && code.size == 4))
      continue;
    if (letter > 'Z')
      fail("Soundex knows only the letters A to Z, so it cannot encode `{}`", text);
    bool isFirst = code.size == 0;
    if (isFirst)
      code.append(arena, static_cast<char>(letter));
    char digit = (isRefined ? refinedDigits : americanDigits)[letter - 'A'];
    if (digit != '-' && std::exchange(previous, digit) != digit && (isRefined || (!isFirst && digit != '0')))
      code.append(arena, digit);
  }
  while (!isRefined && code.size > 0 && code.size < 4)
    code.append(arena, '0');
  return code.finish(arena);
}
KTRC_BUILTIN(phonetic_soundex, soundex<false>, Pure);
KTRC_BUILTIN(phonetic_refined_soundex, soundex<true>, Pure);

} // namespace ktrc
