// Rewrites a Java 8 regular expression in PCRE2's syntax.
//
// The two look alike but differ in the details: what ends a line, which letters have case, what a word is,
// and classes within classes. So the pattern is parsed in full, and written out with no flags left.
#pragma once

#include "runtime/base/value.h"

#include <string>
#include <vector>

namespace ktrc {

/// What the subjects may hold. A pattern for ASCII is compiled without UTF support, which makes it faster.
enum class Alphabet : uint8_t { Ascii, Unicode };

struct TranslatedRegex {
  std::string pattern;
  /// By group, from 0. Most are empty.
  std::vector<std::string> groupNames;
};

/// Throws where Java would, and for the little that cannot be translated.
TranslatedRegex translateRegex(Str pattern, uint32_t flags, Alphabet alphabet);

} // namespace ktrc
