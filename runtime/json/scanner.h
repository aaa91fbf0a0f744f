// JSON's grammar, for text that is followed by a zero byte.
//
// A value is handed around as its token: the piece of the document that spells it, quotes and all. Only what
// a field takes is ever decoded. As in Kettle, a string may hold raw tabs and line breaks.
#pragma once

#include "runtime/base/ascii.h"
#include "runtime/textfile/byte_search.h"

namespace ktrc::json {

/// The text of a string's token.
Str decodeString(Arena &arena, Str token);
/// What Kettle makes of a token for a String field: Java's text of a number, compact JSON of a container.
Str tokenText(Arena &arena, Str token);
/// Appends the text as a JSON string. Reads past its end, as values allow.
void appendQuoted(Arena &arena, TextBuilder &out, Str text);

constexpr bool startsNumber(char byte) { return byte == '-' || isAsciiDigit(byte); }

/// Each function takes the start of what it reads, and returns the end.
class Scanner {
public:
  /// The arena takes keys that have escapes. The path, if any, is for errors.
  Scanner(Arena &arena, Str document, Str path) : arena(arena), document(document), path(path) {}

  /// Calls `value(start)` for the document's one value.
  template <class ReadValue>
  void readDocument(ReadValue value) {
    const char *p = skipSpaces(value(skipSpaces(document.data())));
    if (p != document.end())
      failAt(p, "more text follows the document's value");
  }

  /// Calls `member(key, start)` for each member.
  template <class ReadMember>
  [[gnu::always_inline]] const char *readObject(const char *p, ReadMember member) {
    return readList(p, '}', [&](const char *start) __attribute__((always_inline)) {
      Str key;
      const char *value = skipColon(readKey(start, key));
      [[clang::always_inline]] return member(key, value);
    });
  }

  [[gnu::always_inline]] const char *readKey(const char *p, Str &key) {
    if (*p != '"')
      failAt(p, "expected a name in double quotes");
    const char *stop = findQuoteOrEscape(p + 1);
    key = {p + 1, stop};
    if (*stop++ != '"') [[unlikely]]
      key = decodeString(arena, {p, stop = skipEscapedString(stop - 1)});
    return stop;
  }

  /// Returns the start of the value.
  [[gnu::always_inline]] const char *skipColon(const char *p) {
    if (*p != ':' && *(p = skipSpaces(p)) != ':')
      failAt(p, "expected ':'");
    return skipSpaces(p + 1);
  }

  /// Calls `item(start)` for each item.
  template <class ReadItem>
  [[gnu::always_inline]] const char *readList(const char *p, char closer, ReadItem item) {
    constexpr int deepest = 1000;
    if (++depth > deepest)
      failAt(p, "values are nested more than 1,000 deep");
    if (*(p = skipSpaces(p + 1)) != closer) {
      while (*(p = item(p)) == ',' || (*p != closer && *(p = skipSpaces(p)) == ','))
        p = skipSpaces(p + 1);
      if (*p != closer)
        failAt(p, closer == '}' ? "expected ',' or '}'" : "expected ',' or ']'");
    }
    --depth;
    return p + 1;
  }

  [[gnu::always_inline]] const char *skipValue(const char *p) {
    if (*p == '"')
      return *(p = findQuoteOrEscape(p + 1)) == '"' ? p + 1 : skipEscapedString(p);
    return startsNumber(*p) ? skipNumber(p) : skipOther(p);
  }

private:
  /// Steps over the byte if it is there. A predicted branch lets the next read start at once, where the
  /// arithmetic that the compiler would prefer makes it wait for this one.
  [[gnu::always_inline]] static const char *skipByte(const char *p, char byte) {
    if (*p == byte)
      __asm__ volatile("" : "+r"(++p));
    return p;
  }

  [[gnu::always_inline]] static const char *skipSpaces(const char *p) {
    p = skipByte(p, ' ');
    while (static_cast<unsigned char>(*p) <= ' ' && (*p == ' ' || *p == '\n' || *p == '\t' || *p == '\r'))
        [[unlikely]]
      ++p;
    return p;
  }

  [[gnu::always_inline]] static const char *findQuoteOrEscape(const char *p) {
    uint32_t found;
    while (!(found = findByte16(p, '"', '\\', '\0'))) [[unlikely]]
      p += 16;
    return p + __builtin_ctz(found);
  }

  /// Takes no branch on the number of digits, which varies from row to row.
  [[gnu::always_inline]] const char *skipDigits(const char *p) {
    if (!isAsciiDigit(*p))
      failAt(p, "expected a digit");
    for (;; p += 16) {
      __m128i shifted = _mm_add_epi8(load16(p), _mm_set1_epi8(static_cast<char>(0x80 - '0')));
      if (uint32_t others = _mm_movemask_epi8(_mm_cmpgt_epi8(shifted, _mm_set1_epi8(-0x80 + 9)))) [[likely]]
        return p + __builtin_ctz(others);
    }
  }

  [[gnu::always_inline]] const char *skipNumber(const char *p) {
    p = skipByte(p, '-');
    p = *p == '0' ? p + 1 : skipDigits(p);
    if (*p == '.')
      p = skipDigits(p + 1);
    if ((*p | 32) == 'e') [[unlikely]]
      p = skipDigits(p + 1 + (p[1] == '+' || p[1] == '-'));
    return p;
  }

  const char *skipEscapedString(const char *p);
  const char *skipOther(const char *p);
  [[noreturn, gnu::cold]] void failAt(const char *place, const char *problem) const;

  Arena &arena;
  Str document;
  Str path;
  int depth = 0;
};

} // namespace ktrc::json
