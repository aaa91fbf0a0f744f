// Case is mapped in three tiers: ASCII and Latin-1 sixteen bytes at a time, other two-byte letters in place
// through a table, and text whose length or context matters one character at a time.
#include "runtime/text/case.h"

#include "runtime/base/ascii.h"
#include "runtime/base/builtin.h"
#include "runtime/base/environment.h"
#include "runtime/text/character.h"
#include "runtime/text/units.h"

#include <algorithm>
#include <tmmintrin.h>
#include <unicode/uchar.h>
#include <unicode/ustring.h>

namespace ktrc {

constexpr char32_t dottedCapitalI = 0x130, dotlessSmallI = 0x131, dotAbove = 0x307;
constexpr char32_t capitalSigma = 0x3A3, finalSigma = 0x3C2, capitalSharpS = 0x1E9E;

static char32_t ifKnownToJava(char32_t c, char32_t mapped) {
  return mapped == c || (isKnownToJava(c) && isKnownToJava(mapped)) ? mapped : c;
}

char32_t upperCodePoint(char32_t c) noexcept {
  if (c < 0x80)
    return c >= 'a' && c <= 'z' ? c - 32 : c;
  return ifKnownToJava(c, u_toupper(static_cast<UChar32>(c)));
}

char32_t lowerCodePoint(char32_t c) noexcept {
  if (c < 0x80)
    return asciiLower(static_cast<char>(c));
  return ifKnownToJava(c, u_tolower(static_cast<UChar32>(c)));
}

CaseRules caseRulesOf(std::string_view locale) noexcept {
  if (locale.size() > 2 && locale[2] != '_' && locale[2] != '-')
    return CaseRules::General;
  if (locale.starts_with("tr") || locale.starts_with("az"))
    return CaseRules::Turkic;
  return locale.starts_with("lt") ? CaseRules::Lithuanian : CaseRules::General;
}

/// The letters that a character stands for, such as "ss" for "ß", if its upper case has more than one.
static std::u16string_view spelledOut(char32_t c, std::array<char16_t, 4> &letters) {
  if (c < 0x80 || c > 0xFFFF || c == dottedCapitalI || c == capitalSharpS)
    return {};
  char16_t unit = static_cast<char16_t>(c);
  UErrorCode status = U_ZERO_ERROR;
  int32_t count = u_strFoldCase(letters.data(), 4, &unit, 1, U_FOLD_CASE_DEFAULT, &status);
  return {letters.data(), count > 1 ? static_cast<size_t>(count) : 0};
}

static Str upperByCharacter(Arena &arena, Str text, CaseRules rules) {
  TextBuilder result = TextBuilder::start(arena, text.size() + 8);
  std::array<char16_t, 4> letters;
  for (size_t at = 0, previous = 0; at < text.size();) {
    char32_t c = nextCodePoint(text, at);
    bool isSoftDot = c == dotAbove && (previous == 'i' || previous == 'j' || previous == U'į');
    previous = c;
    if (rules == CaseRules::Lithuanian && isSoftDot)
      continue;
    if (rules == CaseRules::Turkic && c == 'i')
      c = dottedCapitalI;
    std::u16string_view several = spelledOut(c, letters);
    for (char16_t letter : several)
      appendCodePoint(arena, result, upperCodePoint(letter));
    if (several.empty())
      appendCodePoint(arena, result, upperCodePoint(c));
  }
  return result.finish(arena);
}

/// Nothing in this range has case.
static bool isEastAsian(char32_t c) { return c >= 0x2E00 && c < 0xA640; }

static bool continuesWord(char32_t c) {
  return (isLetter(c) && !isEastAsian(c)) || isDigit(c) || isCombiningMark(c) || c == '\'' || c == '.' ||
         c == '-' || c == '_';
}

/// Whether the word has a cased letter before `start`, and none after `end`.
static bool endsWord(Str text, size_t start, size_t end) {
  for (char32_t c; end < text.size() && continuesWord(c = nextCodePoint(text, end));)
    if (isCased(c))
      return false;
  for (char32_t c; start > 0 && continuesWord(c = previousCodePoint(text, start));)
    if (isCased(c))
      return true;
  return false;
}

/// Lithuanian keeps the dot of an i under an accent.
static std::u16string_view lithuanianLower(char32_t c, char32_t next) {
  bool accentFollows = next >= 0x300 && next <= 0x314;
  switch (c) {
  case U'Ì':
    return u"i\u0307\u0300";
  case U'Í':
    return u"i\u0307\u0301";
  case U'Ĩ':
    return u"i\u0307\u0303";
  case U'I':
    return accentFollows ? u"i\u0307" : u"";
  case U'J':
    return accentFollows ? u"j\u0307" : u"";
  case U'Į':
    return accentFollows ? u"į\u0307" : u"";
  default:
    return {};
  }
}

static Str lowerByCharacter(Arena &arena, Str text, CaseRules rules) {
  TextBuilder result = TextBuilder::start(arena, text.size() + 8);
  for (size_t at = 0; at < text.size();) {
    size_t start = at;
    char32_t c = nextCodePoint(text, at);
    size_t afterNext = at;
    char32_t next = at < text.size() ? nextCodePoint(text, afterNext) : 0;

    std::u16string_view several = rules == CaseRules::Lithuanian ? lithuanianLower(c, next) : u"";
    if (rules == CaseRules::Turkic) {
      if (c == 'I' && next == dotAbove)
        at = afterNext;
      else if (c == 'I')
        c = dotlessSmallI;
    } else if (c == dottedCapitalI) {
      several = u"i\u0307";
    }
    if (c == capitalSigma && endsWord(text, start, at))
      c = finalSigma;
    for (char16_t letter : several)
      appendCodePoint(arena, result, letter);
    if (several.empty())
      appendCodePoint(arena, result, lowerCodePoint(c));
  }
  return result.finish(arena);
}

/// For each two-byte character, its other case, or zero if that depends on context or has another size.
using TwoByteTable = std::array<char16_t, 0x800>;

static TwoByteTable makeTwoByteTable(bool toUpper) {
  TwoByteTable table = {};
  std::array<char16_t, 4> letters;
  for (char32_t c = 0x80; c < table.size(); ++c) {
    char32_t mapped = toUpper ? upperCodePoint(c) : lowerCodePoint(c);
    bool isSpecial = toUpper ? !spelledOut(c, letters).empty() : c == capitalSigma;
    if (!isSpecial && mapped >= 0x80 && mapped < table.size())
      table[c] = static_cast<char16_t>(mapped);
  }
  return table;
}

/// Maps every character that is not ASCII onto a copy of the text, unless one needs the slowest tier.
template <bool toUpper>
[[gnu::noinline]] static bool mapInPlace(Str text, char *copy) {
  static const TwoByteTable table = makeTwoByteTable(toUpper);
  for (size_t at = asciiPrefixSize(text); at < text.size();) {
    size_t start = at;
    char32_t c = nextCodePoint(text, at);
    if (c < 0x80 || isEastAsian(c))
      continue;
    if (c >= table.size() || table[c] == 0)
      return false;
    encodeCodePoint(copy + start, table[c]);
  }
  return true;
}

static __m128i isByte(__m128i bytes, char wanted) { return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted)); }
static __m128i isBetween(__m128i bytes, char first, char last) {
  __m128i distance = _mm_sub_epi8(bytes, _mm_set1_epi8(first));
  return _mm_cmpeq_epi8(_mm_min_epu8(distance, _mm_set1_epi8(static_cast<char>(last - first))), distance);
}

template <bool toUpper>
static Str mapCase(Arena &arena, Str text, CaseRules rules) {
  auto byCharacter = toUpper ? upperByCharacter : lowerByCharacter;
  if (rules != CaseRules::General) [[unlikely]]
    return byCharacter(arena, text, rules);

  auto asciiToChange = [](__m128i bytes) {
    return toUpper ? isBetween(bytes, 'a', 'z') : isBetween(bytes, 'A', 'Z');
  };
  char *copy = arena.allocate(text.size());
  size_t at = 0;
  for (__m128i bytes; at < text.size() && _mm_movemask_epi8(bytes = load16(text.data() + at)) == 0; at += 16)
    store16(copy + at, bytes ^ (asciiToChange(bytes) & _mm_set1_epi8(0x20)));
  if (at >= text.size())
    return {copy, text.size()};

  // From U+00C0 to U+00FE the lead byte is C3, and the cases differ in one bit of the next, as in ASCII.
  unsigned unmapped = 0;
  __m128i previous = _mm_setzero_si128();
  for (; at < text.size(); at += 16) {
    __m128i bytes = load16(text.data() + at);
    __m128i followsLead = isByte(_mm_alignr_epi8(bytes, previous, 15), '\xC3');
    __m128i ascii = asciiToChange(bytes);
    __m128i accented = toUpper ? isBetween(bytes, '\xA0', '\xBE') & ~isByte(bytes, '\xB7')
                               : isBetween(bytes, '\x80', '\x9E') & ~isByte(bytes, '\x97');
    store16(copy + at, bytes ^ ((ascii | (accented & followsLead)) & _mm_set1_epi8(0x20)));

    __m128i done = toUpper ? followsLead & ~isByte(bytes | _mm_set1_epi8(0x20), '\xBF') : followsLead;
    unsigned inText = (1u << std::min<size_t>(16, text.size() - at)) - 1;
    unmapped |= _mm_movemask_epi8(bytes & ~(done | isByte(bytes, '\xC3'))) & inText;
    previous = bytes;
  }
  if (unmapped == 0 || mapInPlace<toUpper>(text, copy))
    return {copy, text.size()};
  arena.shrink(copy, text.size(), 0);
  return byCharacter(arena, text, rules);
}

Str toUpperCase(Arena &arena, Str text, CaseRules rules) { return mapCase<true>(arena, text, rules); }
Str toLowerCase(Arena &arena, Str text, CaseRules rules) { return mapCase<false>(arena, text, rules); }

static char32_t foldUnit(char16_t unit) {
  return unit < 0x80 ? lowerCodePoint(unit) : lowerCodePoint(upperCodePoint(unit));
}

int compareIgnoringCase(Str a, Str b) noexcept {
  size_t at = 0;
  for (; at < a.size() && at < b.size() && isAsciiByte(static_cast<char>(a[at] | b[at])); ++at)
    if (int difference = asciiLower(a[at]) - asciiLower(b[at]))
      return difference;
  return compareUnits(a.substr(at), b.substr(at), foldUnit);
}

Str foldCase(Arena &arena, Str text) {
  if (isAscii(text))
    return toLowerCase(arena, text, CaseRules::General);
  TextBuilder key = TextBuilder::start(arena, text.size() + 8);
  for (UnitReader units(text); !units.atEnd();)
    appendCodePoint(arena, key, foldUnit(units.next()));
  return key.finish(arena);
}

static CaseRules defaultRules() {
  static const CaseRules rules = caseRulesOf(environment.locale);
  return rules;
}

static Str upper(Context &context, Str text) noexcept {
  return toUpperCase(context.arena, text, defaultRules());
}
static Str lower(Context &context, Str text) noexcept {
  return toLowerCase(context.arena, text, defaultRules());
}
static Str upperIn(Context &context, Str text, Str locale) noexcept {
  return toUpperCase(context.arena, text, caseRulesOf(locale));
}
static Str lowerIn(Context &context, Str text, Str locale) noexcept {
  return toLowerCase(context.arena, text, caseRulesOf(locale));
}
KTRC_BUILTIN(string_upper, upper, PerRun);
KTRC_BUILTIN(string_lower, lower, PerRun);
KTRC_BUILTIN(string_upper_in, upperIn, Pure);
KTRC_BUILTIN(string_lower_in, lowerIn, Pure);

static int64_t compareCaseless(Str a, Str b) noexcept { return compareIgnoringCase(a, b); }
static Str fold(Context &context, Str text) noexcept { return foldCase(context.arena, text); }
KTRC_BUILTIN(string_compare_ignoring_case, compareCaseless, Pure);
KTRC_BUILTIN(string_equal_ignoring_case, equalsIgnoringCase, Pure);
KTRC_BUILTIN(string_fold_case, fold, Pure);

} // namespace ktrc
