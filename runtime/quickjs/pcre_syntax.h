// Rewrites a standard JavaScript regular expression for PCRE2, where the two agree on its meaning.
#pragma once

#include <optional>
#include <string>

namespace ktrc::quickjs {

struct PcreTarget {
  bool ignoresCase;
  bool isMultiline;
  /// Whether subjects are UTF-16 units rather than Latin-1 bytes. Neither is matched in PCRE2's UTF mode.
  bool isWide;
};

/// Takes a valid pattern. The result is ASCII. There is none if a match or a group could come out otherwise.
std::optional<std::string> toPcreSyntax(std::u16string_view pattern, PcreTarget target);

} // namespace ktrc::quickjs
