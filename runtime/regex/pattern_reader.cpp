#include "runtime/regex/pattern_reader.h"

#include "runtime/base/ascii.h"
#include "runtime/base/error.h"
#include "runtime/regex/regex.h"
#include "runtime/text/wtf8.h"

namespace ktrc {

PatternReader::PatternReader(Str pattern, uint32_t flags, Alphabet alphabet)
    : flags(flags), alphabet(alphabet), source(pattern) {
  bool isLiteral = flags & RegexFlag::Literal, inQuote = isLiteral;
  for (size_t at = 0; at < pattern.size();) {
    if (!isLiteral && pattern.substr(at).starts_with(inQuote ? "\\E" : "\\Q")) {
      inQuote = !inQuote;
      at += 2;
      continue;
    }
    characters += nextCodePoint(pattern, at) | (inQuote ? quoted : 0);
    if (characters.back() == '\\' && at < pattern.size())
      characters += nextCodePoint(pattern, at);
  }
}

void PatternReader::reject(std::string_view reason) const {
  fail("the regular expression `{}` is not valid: {} at character {}", source, reason, position);
}

char32_t PatternReader::peekRaw(size_t ahead) const {
  return position + ahead < characters.size() ? characters[position + ahead] : endOfPattern;
}

char32_t PatternReader::takeRaw() {
  if (position == characters.size())
    reject("it ends too early");
  return characters[position++] & ~quoted;
}

char32_t PatternReader::peek() {
  for (bool inComment = false; (flags & RegexFlag::Comments) && position < characters.size(); ++position) {
    char32_t c = characters[position];
    if (c == '\n' || (c == '\r' && !(flags & RegexFlag::UnixLines)))
      inComment = false;
    else if (c == '#')
      inComment = true;
    else if (!inComment && c != ' ' && (c < '\t' || c > '\r'))
      break;
  }
  return peekRaw();
}

char32_t PatternReader::take() {
  peek();
  return takeRaw();
}

bool PatternReader::accept(char32_t wanted) {
  if (peek() != wanted)
    return false;
  ++position;
  return true;
}

char32_t PatternReader::readDigits(unsigned base, size_t atLeast, size_t atMost, char32_t limit) {
  char32_t value = 0;
  size_t count = 0;
  for (; count < atMost && peekRaw() < 0x80; ++count, ++position) {
    size_t digit = std::string_view("0123456789abcdef").find(asciiLower(static_cast<char>(peekRaw())));
    if (digit >= base || value * base + digit > limit)
      break;
    value = static_cast<char32_t>(value * base + digit);
  }
  if (count < atLeast)
    reject("an escape lacks digits");
  return value;
}

char32_t PatternReader::readCharacterEscape() {
  char32_t c = takeRaw();
  if (size_t control = std::u32string_view(U"tnrfae").find(c); control != Str::npos)
    return "\t\n\r\f\a\x1B"[control];
  switch (c) {
  case 'c':
    return takeRaw() ^ 0x40;
  case '0':
    return readDigits(8, 1, 3, 0xFF);
  case 'x':
    if (!accept('{'))
      return readDigits(16, 2, 2, 0xFF);
    c = readDigits(16, 1, SIZE_MAX, 0x10FFFF);
    if (!accept('}'))
      reject("`\\x{` is not closed, or too large");
    return c;
  case 'u':
    c = readDigits(16, 4, 4, 0xFFFF);
    if (isHighSurrogate(c) && peekRaw() == '\\' && peekRaw(1) == 'u') {
      size_t second = position;
      position += 2;
      if (char32_t low = readDigits(16, 4, 4, 0xFFFF); isLowSurrogate(low))
        return joinSurrogates(c, low);
      position = second;
    }
    return c;
  default:
    if ((c >= '1' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z'))
      reject(fmt::format("`\\{}` is no escape", static_cast<char>(c)));
    return c;
  }
}

CharSet PatternReader::readProperty() {
  bool isBraced = accept('{');
  std::string name;
  do {
    char32_t c = takeRaw();
    name += c < 0x80 ? static_cast<char>(c) : '?';
  } while (isBraced && peekRaw() != '}');
  position += isBraced;
  std::optional<CharSet> set = CharSet::named(name, flags, alphabet);
  if (!set)
    reject(fmt::format("ktrc knows no character property `{}`", name));
  return *set;
}

std::optional<CharSet> PatternReader::readClassEscape() {
  char32_t letter = peekRaw();
  if (std::u32string_view(U"dswhvpDSWHVP").find(letter) == Str::npos)
    return std::nullopt;
  ++position;
  char kind = asciiLower(static_cast<char>(letter));
  bool isPlain = kind == 'h' || kind == 'v' || !(flags & RegexFlag::UnicodeClasses);
  if (kind != 'p' && (isPlain || alphabet == Alphabet::Ascii))
    return CharSet({'\\', static_cast<char>(letter)});
  CharSet set = kind == 'p' ? readProperty()
                            : *CharSet::named(kind == 'd'   ? "Digit"
                                              : kind == 's' ? "Space"
                                                            : "Word",
                                              flags, alphabet);
  return letter < 'a' ? set.complement() : set;
}

CharSet PatternReader::readClassItem() {
  bool isEscape = accept('\\');
  if (isEscape)
    if (std::optional<CharSet> set = readClassEscape())
      return *set;
  char32_t first = isEscape ? readCharacterEscape() : take();
  if (peek() != '-' || peekRaw(1) == '[' || peekRaw(1) == ']')
    return single(first);
  ++position;
  char32_t last = accept('\\') ? readCharacterEscape() : take();
  if (last < first)
    reject("a range runs backwards");
  return CharSet::range(first, last, flags, alphabet);
}

// In Java 8 a `^` negates a class's own items, but neither a nested class nor what follows `&&`.
CharSet PatternReader::readClassItems() {
  bool isNegated = peekRaw() == '^' && accept('^');
  CharSet set, own;
  auto settleOwnItems = [&] {
    if (!own.isEmpty() && isNegated)
      set = set.isEmpty() ? own.complement() : set.intersection(own.complement());
    else
      set.add(own);
    own = {};
  };
  while (peek() != ']' || (set.isEmpty() && own.isEmpty())) {
    if (peek() == endOfPattern)
      reject("a `[` is not closed");
    if (accept('[')) {
      settleOwnItems();
      set.add(readClass());
    } else if (peek() == '&' && peekRaw(1) == '&') {
      position += 2;
      settleOwnItems();
      if (peek() == ']' && set.isEmpty())
        reject("`&&` has no operands");
      if (peek() != ']')
        set = set.isEmpty() ? readClassItems() : set.intersection(readClassItems());
    } else {
      own.add(readClassItem());
    }
  }
  settleOwnItems();
  return set;
}

CharSet PatternReader::readClass() {
  CharSet set = readClassItems();
  ++position;
  return set;
}

} // namespace ktrc
