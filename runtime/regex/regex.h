// Java's regular expressions, translated to PCRE2's syntax and run by its JIT.
//
// In scalar code, compile in the stage's setup and match in its body:
//
//   regex.compile(pattern, flags) -> Object      regex.matches(regex, text), regex.contains(regex, text)
#pragma once

#include "runtime/base/text_builder.h"
#include "runtime/text/text_list.h"

#include <memory>
#include <string>

namespace ktrc {

/// The flags of java.util.regex.Pattern, with its values.
struct RegexFlag {
  enum : uint32_t {
    UnixLines = 0x01,
    CaseInsensitive = 0x02,
    Comments = 0x04,
    Multiline = 0x08,
    Literal = 0x10,
    DotAll = 0x20,
    UnicodeCase = 0x40,
    UnicodeClasses = 0x100,
  };
};

/// The byte offsets of a match and its groups. It lasts until the thread's next match, unless it is kept.
struct Match {
  Str subject;
  /// A start and an end for each group, from 0; npos for a group that took no part.
  const size_t *offsets = nullptr;
  uint32_t groupCount = 0;
  bool subjectIsAscii = false;

  explicit operator bool() const { return offsets != nullptr; }
  size_t start(size_t group = 0) const { return offsets[2 * group]; }
  size_t end(size_t group = 0) const { return offsets[2 * group + 1]; }
  std::optional<Str> group(size_t index) const {
    if (start(index) == Str::npos)
      return std::nullopt;
    return Str(subject.data() + start(index), end(index) - start(index));
  }
  /// A copy that lasts as long as the arena.
  Match &keep(Arena &arena) const {
    size_t count = 2 * (size_t{groupCount} + 1);
    size_t *copy = arena.allocateArray<size_t>(count);
    std::memcpy(copy, offsets, count * sizeof(size_t));
    return arena.make<Match>(Match{subject, copy, groupCount, subjectIsAscii});
  }
};

/// Any number of threads may use one at once. Subjects are values: they may be read past their end.
class Regex {
public:
  /// Throws an Error that says what is wrong with the pattern.
  explicit Regex(Str pattern, uint32_t flags = 0);
  ~Regex();

  size_t groupCount() const;
  std::optional<size_t> groupNamed(Str name) const;

  /// Matcher.matches: the whole text must match.
  Match matchWhole(Str text) const;
  /// Matcher.find, from a byte offset.
  Match find(Str text, size_t from = 0) const;
  /// The match after this one, which never repeats an empty match.
  Match findNext(const Match &previous) const;

  /// Replaces up to `limit` matches. In the replacement, `$1` and `${name}` are groups and `\` escapes.
  Str replace(Arena &arena, Str text, Str replacement, size_t limit = SIZE_MAX) const;
  /// Pattern.split. A limit of zero drops trailing empty pieces; a negative one keeps them.
  TextList split(Arena &arena, Str text, int64_t limit) const;

private:
  struct Compiled;
  std::unique_ptr<Compiled> compiled;
};

/// Appends what `Regex::replace` puts in the place of one match.
void appendReplacement(Arena &arena, TextBuilder &out, const Regex &regex, const Match &match,
                       Str replacement);

} // namespace ktrc
