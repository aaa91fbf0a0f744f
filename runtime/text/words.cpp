// The string built-ins that tell letters and digits from other characters, in any script.
#include "runtime/base/ascii.h"
#include "runtime/base/builtin.h"
#include "runtime/base/environment.h"
#include "runtime/text/case.h"
#include "runtime/text/character.h"

namespace ktrc {

/// The first character of what String.toUpperCase or toLowerCase makes of one UTF-16 unit.
static char32_t mapAlone(Arena &arena, Str character, bool toUpper, CaseRules rules) {
  if (character.size() == 1 && rules == CaseRules::General)
    return toUpper ? upperCodePoint(character[0]) : asciiLower(character[0]);
  if (character.size() < 4)
    character = toUpper ? toUpperCase(arena, character, rules) : toLowerCase(arena, character, rules);
  size_t at = 0;
  return nextCodePoint(character, at);
}

/// Upper case at the start of each word, and lower case within it. An underscore is part of a word.
static Str initCap(Context &context, Str text) noexcept {
  Arena &arena = context.arena;
  CaseRules rules = caseRulesOf(environment.locale);
  TextBuilder result = TextBuilder::start(arena, text.size() + 4);
  bool startsWord = true;
  for (size_t at = 0; at < text.size();) {
    size_t start = at;
    char32_t c = nextCodePoint(text, at);
    appendCodePoint(arena, result, mapAlone(arena, text.substr(start, at - start), startsWord, rules));
    startsWord = c > 0xFFFF || !(isLetter(c) || isDigit(c) || c == '_');
  }
  return result.finish(arena);
}
KTRC_BUILTIN(string_init_cap, initCap, PerRun);

template <bool keepsDigits>
static Str filterDigits(Context &context, Str text) noexcept {
  TextBuilder result = TextBuilder::start(context.arena, text.size() + 4);
  for (size_t at = 0; at < text.size();) {
    char32_t c = nextCodePoint(text, at);
    if ((c < 0x80 ? isAsciiDigit(static_cast<char>(c)) : c <= 0xFFFF && isDigit(c)) == keepsDigits)
      appendCodePoint(context.arena, result, c);
  }
  return result.finish(context.arena);
}
KTRC_BUILTIN(string_keep_digits, filterDigits<true>, Pure);
KTRC_BUILTIN(string_remove_digits, filterDigits<false>, Pure);

} // namespace ktrc
