// A field's "null if" and "if null" texts. They ignore case, which needs Unicode's tables.
#include "runtime/base/builtin.h"
#include "runtime/convert/text_rules.h"
#include "runtime/text/case.h"
#include "runtime/text/trim.h"

namespace ktrc {

/// Whether the text is the marker, in any case, with only spaces after it.
static bool isMarker(Str text, Str marker) {
  size_t end = byteOffsetOfUnit(text, utf16Length(marker));
  return text.find_first_not_of(' ', end) == Str::npos && equalsIgnoringCase(text.substr(0, end), marker);
}

static std::optional<Str> applyNullRules(std::optional<Str> text, std::optional<Str> nullIf,
                                         std::optional<Str> ifNull, bool forString) noexcept {
  Str marker = nullIf.value_or(Str(noText));
  if (ifNull && !ifNull->empty() && (!text || text->empty() || isMarker(*text, marker)))
    text = ifNull;
  if (!text)
    return forString ? missingString() : std::nullopt;
  if (marker.empty() ? trimLeft(*text).empty() : isMarker(*text, marker))
    return forString ? std::optional(text->substr(0, 0)) : std::nullopt;
  return text;
}
KTRC_BUILTIN(convert_null_rules, applyNullRules, PerRun);

} // namespace ktrc
