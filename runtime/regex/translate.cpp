#include "runtime/regex/translate.h"

#include "runtime/regex/pattern_reader.h"
#include "runtime/regex/regex.h"

#include <fmt/core.h>

#include <algorithm>

namespace ktrc {
namespace {

/// Alternatives. Outside a lookbehind there is one. Inside, Java allows any bounded length but PCRE2 only
/// alternatives of fixed lengths, so choices and repetitions are multiplied out.
using Variants = std::vector<std::string>;

constexpr size_t unbounded = SIZE_MAX;

class Translator : PatternReader {
public:
  Translator(Str pattern, uint32_t flags, Alphabet alphabet) : PatternReader(pattern, flags, alphabet) {}

  TranslatedRegex translate() {
    std::string pattern = join(readAlternatives());
    if (accept(')'))
      reject("a `)` closes nothing");
    return {pattern, groupNames};
  }

private:
  static std::string join(const Variants &variants) {
    std::string joined = variants.front();
    for (size_t i = 1; i < variants.size(); ++i)
      joined += '|' + variants[i];
    return joined;
  }

  Variants product(const Variants &heads, const Variants &tails) const {
    if (heads.size() * tails.size() > 1024)
      reject("a lookbehind has more variants than ktrc supports");
    Variants all;
    for (const std::string &head : heads)
      for (const std::string &tail : tails)
        all.push_back(head + tail);
    return all;
  }

  Variants readAlternatives() {
    Variants all;
    do {
      Variants sequence = {""};
      while (peek() != '|' && peek() != ')' && peek() != endOfPattern)
        sequence = product(sequence, readQuantifier(readAtom()));
      all.insert(all.end(), sequence.begin(), sequence.end());
    } while (accept('|'));
    return all;
  }

  bool atDigit() { return peek() >= '0' && peek() <= '9'; }

  size_t readCount() {
    if (!atDigit())
      reject("a `{` starts no repetition");
    size_t count = 0;
    while (atDigit())
      count = std::min<size_t>(count * 10 + (take() - '0'), INT32_MAX);
    return count;
  }

  Variants readQuantifier(const Variants &atom) {
    size_t least = 0, most = unbounded;
    if (accept('?')) {
      most = 1;
    } else if (accept('+')) {
      least = 1;
    } else if (accept('{')) {
      most = least = readCount();
      if (accept(','))
        most = atDigit() ? readCount() : unbounded;
      if (!accept('}') || most < least)
        reject("a repetition is not closed, or runs backwards");
    } else if (!accept('*')) {
      return atom;
    }
    std::string_view greed = accept('?') ? "?" : accept('+') ? "+" : "";
    if (atom == Variants{""})
      return atom;
    if (inLookbehind && (least != most || atom.size() > 1))
      return multiplyOut(atom, least, most);
    return {fmt::format("{}{{{},{}}}{}", atom.front(), least, most == unbounded ? "" : std::to_string(most),
                        greed)};
  }

  Variants multiplyOut(const Variants &atom, size_t least, size_t most) const {
    if (most > 1000)
      reject("a lookbehind has no small greatest length");
    Variants all, repeated = {""};
    for (size_t count = 0; count <= most; ++count) {
      if (count > 0)
        repeated = atom.size() == 1 ? Variants{fmt::format("{}{{{}}}", atom.front(), count)}
                                    : product(repeated, atom);
      if (count >= least)
        all.insert(all.end(), repeated.begin(), repeated.end());
    }
    return all;
  }

  void rejectQuantifier() {
    if (peek() == '*' || peek() == '+' || peek() == '?')
      reject(fmt::format("`{}` has nothing to repeat", static_cast<char>(take())));
  }

  Variants readAtom() {
    rejectQuantifier();
    if (peek() == '{')
      return {""};
    if (accept('('))
      return readGroup();
    if (accept('['))
      return {readClass().pattern()};
    if (accept('\\'))
      return readEscape();
    if (accept('.'))
      return {has(RegexFlag::DotAll) ? "(?s:.)" : lineEnds(true).complement().pattern()};
    if (accept('^'))
      return {has(RegexFlag::Multiline) ? startOfLine() : "(?:\\A)"};
    if (accept('$'))
      return {endOfLine(has(RegexFlag::Multiline))};
    return {single(take()).pattern()};
  }

  bool has(uint32_t flag) const { return flags & flag; }

  CharSet lineEnds(bool withReturn) const {
    if (has(RegexFlag::UnixLines))
      return CharSet("\\n");
    std::string items = withReturn ? "\\n\\r" : "\\n";
    return CharSet(alphabet == Alphabet::Ascii ? items : items + R"(\x85\x{2028}\x{2029})");
  }

  /// Fails between the two characters of CR LF.
  std::string_view outsideLineEnd() const { return has(RegexFlag::UnixLines) ? "" : R"((?!(?<=\r)\n))"; }

  std::string startOfLine() const {
    return fmt::format("(?:(?<!{})(?!\\z){})", lineEnds(true).complement().pattern(), outsideLineEnd());
  }

  std::string endOfLine(bool anyLine) const {
    std::string end = lineEnds(true).pattern();
    if (!anyLine)
      end = (has(RegexFlag::UnixLines) ? end : "(?:\\r\\n|" + end + ")") + "\\z";
    return fmt::format("(?:\\z|(?={}){})", end, outsideLineEnd());
  }

  /// Java 8 takes all letters and digits for parts of words here, although `\w` is ASCII.
  std::string wordBoundary(bool wanted) const {
    if (alphabet == Alphabet::Ascii)
      return wanted ? "(?:\\b)" : "(?:\\B)";
    std::string word = has(RegexFlag::UnicodeClasses) ? CharSet::named("Word", flags, alphabet)->pattern()
                                                      : R"([\p{L}\p{Nd}\p{Mn}_])";
    return fmt::format("(?(?<={0})(?{1}{0})|(?{2}{0}))", word, wanted ? '!' : '=', wanted ? '=' : '!');
  }

  std::string backReference(size_t group) const {
    return fmt::format("(?{}:\\g{{{}}})", has(RegexFlag::CaseInsensitive) ? "i" : "", group);
  }

  size_t groupNamed(const std::string &name) const {
    return std::ranges::find(groupNames, name) - groupNames.begin();
  }

  /// Reads through the closing `>`.
  std::string readGroupName() {
    std::string name;
    while (((peek() | 0x20) >= 'a' && (peek() | 0x20) <= 'z') || (atDigit() && !name.empty()))
      name += static_cast<char>(take());
    if (name.empty() || !accept('>'))
      reject("a group's name must be Latin letters and digits between `<` and `>`");
    return name;
  }

  Variants readEscape() {
    if (std::optional<CharSet> set = readClassEscape())
      return {set->pattern()};
    if (std::u32string_view(U"123456789kbBAGzZR").find(peekRaw()) == Str::npos)
      return {single(readCharacterEscape()).pattern()};
    switch (char32_t c = takeRaw()) {
    case 'b':
    case 'B':
      return {wordBoundary(c == 'b')};
    case 'A':
    case 'G':
    case 'z':
      return {fmt::format("(?:\\{})", static_cast<char>(c))};
    case 'Z':
      return {endOfLine(false)};
    case 'R':
      return inLookbehind ? Variants{"\\r\\n", "\\v"} : Variants{R"((?>\r\n|\v))"};
    case 'k': {
      size_t group = accept('<') ? groupNamed(readGroupName()) : groupNames.size();
      if (group == groupNames.size())
        reject("`\\k` names no earlier group");
      return {backReference(group)};
    }
    default: {
      size_t group = c - '0';
      while (atDigit() && group * 10 + (peek() - '0') < groupNames.size())
        group = group * 10 + (take() - '0');
      return {backReference(group)};
    }
    }
  }

  void readFlags() {
    constexpr std::u32string_view letters = U"dixm?sucU";
    for (bool isOn = true; peek() != ')' && peek() != ':';) {
      char32_t letter = take();
      if (letter == '-' && std::exchange(isOn, false))
        continue;
      size_t bit = letters.find(letter);
      if (bit == letters.npos || letter == '?')
        reject("a group's kind or flag is unknown");
      uint32_t mask = 1u << bit | (letter == 'U' ? RegexFlag::UnicodeCase : 0u);
      flags = isOn ? flags | mask : flags & ~mask;
    }
  }

  Variants readGroup() {
    uint32_t outerFlags = flags;
    std::string opening = "(";
    if (!accept('?')) {
      groupNames.emplace_back();
    } else if (peek() == ':' || peek() == '=' || peek() == '!' || peek() == '>') {
      opening = fmt::format("(?{}", static_cast<char>(take()));
    } else if (!accept('<')) {
      readFlags();
      if (take() == ')') {
        rejectQuantifier();
        return {""};
      }
      opening = "(?:";
    } else if (peek() == '=' || peek() == '!') {
      opening = fmt::format("(?<{}", static_cast<char>(take()));
    } else {
      std::string name = readGroupName();
      if (groupNamed(name) < groupNames.size())
        reject(fmt::format("two groups are named `{}`", name));
      groupNames.push_back(name);
    }

    bool looksBehind = opening.starts_with("(?<");
    bool looksAround = looksBehind || opening == "(?=" || opening == "(?!";
    bool wasInLookbehind = std::exchange(inLookbehind, looksAround ? looksBehind : inLookbehind);
    size_t groupsBefore = groupNames.size();
    if (++depth > 200)
      reject("groups are nested too deeply");
    Variants inner = readAlternatives();
    if (!accept(')'))
      reject("a `(` is not closed");
    --depth;
    flags = outerFlags;
    inLookbehind = wasInLookbehind;

    if (inLookbehind && !looksAround)
      return product(product({opening}, inner), {")"});
    if (looksBehind && inner.size() > 1 && groupNames.size() > groupsBefore)
      return {lookbehindWithGroups(opening, inner)};
    return {opening + join(inner) + ')'};
  }

  /// Each variant repeats the groups, so each is a branch that numbers them afresh.
  static std::string lookbehindWithGroups(const std::string &opening, Variants variants) {
    for (std::string &variant : variants)
      variant = "(?<=" + variant + ')';
    return fmt::format("(?{}(?|{}))", opening.back(), join(variants));
  }

  std::vector<std::string> groupNames = {""};
  bool inLookbehind = false;
  int depth = 0;
};

} // namespace

TranslatedRegex translateRegex(Str pattern, uint32_t flags, Alphabet alphabet) {
  if (flags & RegexFlag::UnicodeClasses)
    flags |= RegexFlag::UnicodeCase;
  return Translator(pattern, flags, alphabet).translate();
}

} // namespace ktrc
