// JavaScript clears a loop's groups at each turn, refuses a turn that matches nothing, lets a reference to an
// unset group match, and has its own case table past ASCII. Patterns that could show any of that are
// declined.
#include "runtime/quickjs/pcre_syntax.h"

#include "runtime/digest/hex.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

namespace ktrc::quickjs {
namespace {

struct Range {
  int first;
  int last;

  auto operator<=>(const Range &) const = default;
};
using Set = std::vector<Range>;

Set complementOf(Set set) {
  std::ranges::sort(set);
  Set rest;
  int next = 0;
  for (Range range : set) {
    if (range.first > next)
      rest.push_back({next, range.first - 1});
    next = std::max(next, range.last + 1);
  }
  if (next <= 0xFFFF)
    rest.push_back({next, 0xFFFF});
  return rest;
}

Set lineBreaks() { return {{'\n', '\n'}, {'\r', '\r'}, {0x2028, 0x2029}}; }

Set setNamed(int letter) {
  if (letter == 'd')
    return {{'0', '9'}};
  if (letter == 'w')
    return {{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}};
  return {{'\t', '\r'},     {' ', ' '},       {0xA0, 0xA0},     {0x1680, 0x1680}, {0x2000, 0x200A},
          {0x2028, 0x2029}, {0x202F, 0x202F}, {0x205F, 0x205F}, {0x3000, 0x3000}, {0xFEFF, 0xFEFF}};
}

class Translator {
public:
  Translator(std::u16string_view source, PcreTarget target) : source(source), target(target) {}

  std::optional<std::string> run() {
    alternatives();
    return isDeclined ? std::nullopt : std::optional(out);
  }

private:
  int peek(size_t ahead = 0) const { return at + ahead < source.size() ? source[at + ahead] : -1; }
  bool accept(int c) { return peek() == c && (++at, true); }

  /// This and `term` return whether what they read can match nothing.
  bool alternatives() {
    bool mayBeEmpty = false;
    while (true) {
      bool allMayBeEmpty = true;
      while (peek() >= 0 && peek() != '|' && peek() != ')')
        allMayBeEmpty &= term();
      mayBeEmpty |= allMayBeEmpty;
      if (!accept('|'))
        return mayBeEmpty;
      out += '|';
    }
  }

  bool term() {
    int ownGroups = groups + (peek() == '(' && peek(1) != '?');
    bool mayBeEmpty = atom();
    size_t start = at;
    if (peek() == '{' && peek(1) >= '0' && peek(1) <= '9') {
      size_t end = source.find_first_not_of(u"0123456789,", at + 1);
      if (end != source.npos && source[end] == '}')
        at = end + 1;
    } else if (peek() == '*' || peek() == '+' || peek() == '?') {
      ++at;
    }
    if (at == start)
      return mayBeEmpty;
    isDeclined |= mayBeEmpty || (source[start] != '?' && groups > ownGroups);
    accept('?');
    out.append(source.begin() + start, source.begin() + at);
    return source[start] == '{' ? source[start + 1] == '0' : source[start] != '+';
  }

  bool atom() {
    int c = source[at++];
    if (c == '(')
      return group();
    if (c == '^' || c == '$') {
      out += !target.isMultiline
                 ? (c == '^' ? "\\A" : "\\z")
                 : fmt::format("(?{}!{})", c == '^' ? "<" : "", textOf(complementOf(lineBreaks())));
      return true;
    }
    if (c == '\\' && (peek() == 'b' || peek() == 'B')) {
      out += {'\\', static_cast<char>(source[at++])};
      return true;
    }
    out += textOf(c == '['   ? characterClass()
                  : c == '.' ? complementOf(lineBreaks())
                             : withBothCases(c == '\\' ? escape() : single(c)));
    return false;
  }

  bool group() {
    bool isLookahead = peek() == '?' && (peek(1) == '=' || peek(1) == '!');
    out += '(';
    if (accept('?')) {
      isDeclined |= !isLookahead && peek() != ':';
      out += {'?', static_cast<char>(source[at++])};
    } else {
      ++groups;
    }
    bool mayBeEmpty = alternatives();
    accept(')');
    out += ')';
    return mayBeEmpty || isLookahead;
  }

  Set single(int c) {
    isDeclined |= target.ignoresCase && c >= 0x80;
    return {{c, c}};
  }

  Set escape() {
    int c = source[at++];
    if (int lower = c | 32; lower == 'd' || lower == 's' || lower == 'w')
      return c == lower ? setNamed(c) : complementOf(setNamed(lower));
    if (size_t control = std::u16string_view(u"btnvfr").find(c); control != source.npos)
      return single(8 + static_cast<int>(control));
    if (c == 'x' || c == 'u') {
      int value = 0;
      for (int digits = c == 'x' ? 2 : 4; digits > 0; --digits) {
        int digit = hexDigitValue(peek());
        isDeclined |= digit < 0;
        at += digit >= 0;
        value = value * 16 + digit;
      }
      return single(value);
    }
    isDeclined |=
        c == 'c' || c == 'k' || (c >= '1' && c <= '9') || (c == '0' && peek() >= '0' && peek() <= '9');
    return single(c == '0' ? 0 : c);
  }

  Set characterClass() {
    bool isNegated = accept('^');
    auto member = [&] { return accept('\\') ? escape() : single(source[at++]); };
    auto isSingle = [](const Set &set) { return set.size() == 1 && set[0].first == set[0].last; };
    Set all;
    while (peek() >= 0 && !accept(']')) {
      Set first = member();
      if (isSingle(first) && peek() == '-' && peek(1) != ']') {
        ++at;
        Set last = member();
        isDeclined |= !isSingle(last);
        first[0].last = last[0].first;
      }
      all.insert(all.end(), first.begin(), first.end());
    }
    return isNegated ? complementOf(withBothCases(all)) : withBothCases(all);
  }

  Set withBothCases(Set set) const {
    if (target.ignoresCase)
      for (Range range : Set(set))
        for (int first : {'A', 'a'})
          if (int from = std::max(range.first, first), to = std::min(range.last, first + 25); from <= to)
            set.push_back({from ^ 32, to ^ 32});
    return set;
  }

  std::string textOf(const Set &set) const {
    int highest = target.isWide ? 0xFFFF : 0xFF;
    std::string members;
    for (Range range : set) {
      if (range.first > highest)
        continue;
      members += fmt::format("\\x{{{:x}}}", range.first);
      if (range.last > range.first)
        members += fmt::format("-\\x{{{:x}}}", std::min(range.last, highest));
    }
    return members.empty() ? "[^\\s\\S]" : "[" + members + "]";
  }

  std::u16string_view source;
  PcreTarget target;
  size_t at = 0;
  int groups = 0;
  bool isDeclined = false;
  std::string out;
};

} // namespace

std::optional<std::string> toPcreSyntax(std::u16string_view pattern, PcreTarget target) {
  return Translator(pattern, target).run();
}

} // namespace ktrc::quickjs
