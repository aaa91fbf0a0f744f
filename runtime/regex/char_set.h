// The parts of a regular expression that match one character, written in PCRE2's syntax.
#pragma once

#include "runtime/regex/translate.h"

namespace ktrc {

class CharSet {
public:
  CharSet() = default;
  /// Takes what may stand between brackets.
  explicit CharSet(std::string items) : items(std::move(items)) {}
  /// The characters from `first` to `last`, and their other cases if the flags say so.
  static CharSet range(char32_t first, char32_t last, uint32_t flags, Alphabet alphabet);
  /// What `\p{name}` matches, if the name is known.
  static std::optional<CharSet> named(std::string_view name, uint32_t flags, Alphabet alphabet);

  bool isEmpty() const { return items.empty() && others.empty(); }
  void add(const CharSet &other);
  CharSet complement() const;
  CharSet intersection(const CharSet &other) const;

  /// An atom, to which a quantifier may be added.
  std::string pattern() const;

private:
  static CharSet ofAtom(std::string atom);

  std::string items;
  /// Atoms for what brackets cannot say.
  std::vector<std::string> others;
};

} // namespace ktrc
