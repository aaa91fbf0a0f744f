#include "runtime/json/scanner.h"

#include "runtime/base/error.h"
#include "runtime/number/big_number.h"
#include "runtime/number/java_number.h"

#include <algorithm>
#include <charconv>

namespace ktrc::json {

static constexpr Str escapeLetters = "\"\\/bfnrt";
static constexpr Str escapedBytes = "\"\\/\b\f\n\r\t";

void Scanner::failAt(const char *place, const char *problem) const {
  Str before(document.data(), place), line = before.substr(before.rfind('\n') + 1);
  fail("{}{}line {}, column {}: malformed JSON: {}", path, path.empty() ? "" : ", ",
       1 + std::ranges::count(before, '\n'), 1 + utf16Length(line),
       place == document.end() ? "the document ends early" : problem);
}

static std::optional<char16_t> unitAt(const char *digits) {
  uint16_t unit = 0;
  return std::from_chars(digits, digits + 4, unit, 16).ptr == digits + 4 ? std::optional(unit) : std::nullopt;
}

const char *Scanner::skipEscapedString(const char *p) {
  for (; *p != '"'; p = findQuoteOrEscape(p + 2)) {
    if (*p == 0)
      failAt(p, "a string holds a zero byte");
    if (p[1] == 'u' ? !unitAt(p + 2) : p[1] != '\'' && escapeLetters.find(p[1]) == Str::npos)
      failAt(p, "a backslash starts no escape");
  }
  return p + 1;
}

const char *Scanner::skipOther(const char *p) {
  if (*p == '{')
    return readObject(p, [&](Str, const char *value) { return skipValue(value); });
  if (*p == '[')
    return readList(p, ']', [&](const char *item) __attribute__((always_inline)) { return skipValue(item); });
  if (Str(p, 4) == "null" || Str(p, 4) == "true")
    return p + 4;
  if (Str(p, 5) != "false")
    failAt(p, "expected a value");
  return p + 5;
}

Str decodeString(Arena &arena, Str token) {
  Str rest = token.substr(1, token.size() - 2);
  TextBuilder text = TextBuilder::start(arena, rest.size());
  for (size_t escape; (escape = findAny(rest, 0, '\\')) < rest.size();) {
    text.append(arena, rest.substr(0, escape));
    char letter = rest[escape + 1];
    size_t known = escapeLetters.find(letter);
    appendCodePoint(arena, text,
                    letter == 'u'        ? *unitAt(&rest[escape + 2])
                    : known == Str::npos ? letter
                                         : escapedBytes[known]);
    rest.remove_prefix(escape + (letter == 'u' ? 6 : 2));
  }
  text.append(arena, rest);
  return text.finish(arena);
}

void appendQuoted(Arena &arena, TextBuilder &out, Str text) {
  out.append(arena, '"');
  for (size_t at = 0; at < text.size();) {
    // The two lead bytes are those of the characters beyond ASCII that are escaped.
    __m128i block = load16(text.data() + at);
    uint32_t special = findByte16(text.data() + at, '"', '\\', '/', '\x7F', '\xC2', '\xE2') |
                       _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_min_epu8(block, _mm_set1_epi8(0x1F)), block));
    size_t plain = std::min<size_t>(__builtin_ctz(special | 1 << 16), text.size() - at);
    store16(out.reserve(arena, 16), block);
    out.size += plain;
    if ((at += plain) == text.size() || plain == 16)
      continue;
    size_t start = at;
    char32_t c = nextCodePoint(text, at);
    if (size_t known = escapedBytes.find(text[start]); known != Str::npos) {
      out.append(arena, '\\');
      out.append(arena, escapeLetters[known]);
    } else if (c <= 0x9F || (c >= 0x2000 && c <= 0x20FF)) {
      out.append(arena, fmt::format("\\u{:04X}", uint32_t{c}));
    } else {
      out.append(arena, text.substr(start, at - start));
    }
  }
  out.append(arena, '"');
}

/// Kettle's parser keeps a fraction in a double, unless it is spelt too long for one.
static Str numberText(Arena &arena, Str token) {
  constexpr size_t longestDouble = 18;
  if (findAny(token, 0, '.', 'e', 'E') == token.size())
    return token == "-0" ? token.substr(1) : token;
  double value = 0;
  if (token.size() <= longestDouble && std::from_chars(token.begin(), token.end(), value).ec == std::errc())
    return javaNumberText(arena, value);
  std::optional<BigNumber> exact = big::parse(arena, token);
  return exact ? big::toString(arena, *exact) : token;
}

/// Takes a container that has been checked.
static Str compactText(Arena &arena, Str token) {
  Scanner scanner(arena, token, {});
  TextBuilder out = TextBuilder::start(arena, token.size());
  for (const char *p = token.begin(); p != token.end();) {
    if (*p != '"' && !startsNumber(*p)) {
      if (*p++ > ' ')
        out.append(arena, p[-1]);
      continue;
    }
    Str scalar(p, scanner.skipValue(p));
    if (*std::exchange(p, scalar.end()) == '"')
      appendQuoted(arena, out, decodeString(arena, scalar));
    else
      out.append(arena, numberText(arena, scalar));
  }
  return out.finish(arena);
}

Str tokenText(Arena &arena, Str token) {
  if (token[0] == '"')
    return decodeString(arena, token);
  if (token[0] == '{' || token[0] == '[')
    return compactText(arena, token);
  return startsNumber(token[0]) ? numberText(arena, token) : token;
}

} // namespace ktrc::json
