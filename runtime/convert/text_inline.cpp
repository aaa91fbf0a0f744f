// The conversions of Strings and Booleans, and the place of null among values.
#include "runtime/base/builtin.h"
#include "runtime/base/environment.h"
#include "runtime/convert/text_rules.h"
#include "runtime/text/trim.h"

namespace ktrc {

/// Takes a String or Binary. It has no branch, since empty fields come at random.
static Value emptyToNull(Value text) noexcept {
  text.tag |=
      static_cast<uint32_t>(text.size == 0) & static_cast<uint32_t>(!environment.emptyDiffersFromNull);
  return text;
}
KTRC_BUILTIN(convert_empty_to_null, emptyToNull, PerRun);

/// The "null if" rule with no text to look for: blanks are empty in a String field, and null in any other.
static std::optional<Str> dropBlank(std::optional<Str> text, bool forString) noexcept {
  if (!text)
    return forString ? missingString() : std::nullopt;
  if (!trimLeft(*text).empty())
    return text;
  return forString ? std::optional(text->substr(0, 0)) : std::nullopt;
}
KTRC_BUILTIN(convert_drop_blank, dropBlank, PerRun);

static TextBuilder appendString(Context &context, TextBuilder out, Value text) {
  copyInBlocks(out.reserve(context.lines, text.size), text.text());
  out.size += text.size;
  return out;
}
KTRC_BUILTIN(convert_append_string, appendString, Reads);
KTRC_BUILTIN(convert_parse_boolean, readBoolean, Pure);

/// Orders two values by their presence alone.
static int64_t compareNulls(Value a, Value b) noexcept { return int64_t{b.isNull()} - int64_t{a.isNull()}; }
KTRC_BUILTIN(convert_compare_nulls, compareNulls, Pure);

} // namespace ktrc
