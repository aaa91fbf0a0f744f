#include "runtime/text/trim.h"

namespace ktrc {

Str dropLeadingWhitespace(Str text) noexcept {
  for (size_t at = 0; !text.empty() && isJavaWhitespace(nextCodePoint(text, at)); at = 0)
    text.remove_prefix(at);
  return text;
}

Str dropTrailingWhitespace(Str text) noexcept {
  for (size_t at = text.size(); at > 0 && isJavaWhitespace(previousCodePoint(text, at));)
    text = text.substr(0, at);
  return text;
}

} // namespace ktrc
