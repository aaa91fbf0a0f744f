#include "runtime/rows/setting_numbers.h"

#include "runtime/base/ascii.h"
#include "runtime/base/builtin.h"
#include "runtime/base/error.h"

#include <charconv>

namespace ktrc {

std::optional<int64_t> parseWholeNumber(Str text) noexcept {
  if (text.size() > 1 && text[0] == '+' && isAsciiDigit(text[1]))
    text.remove_prefix(1);
  int64_t value = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

static int64_t requiredInteger(Str text, Str subject) {
  std::optional<int64_t> value = parseWholeNumber(text);
  if (!value)
    fail("{} must be a whole number, but is [{}]", subject, text);
  return *value;
}
KTRC_BUILTIN(setting_whole_number, requiredInteger, Pure);

/// Kettle's Const.toInt, which also refuses what does not fit in 32 bits.
static int64_t integerOr(Str text, int64_t fallback) noexcept {
  std::optional<int64_t> value = parseWholeNumber(text);
  return value && *value == static_cast<int32_t>(*value) ? *value : fallback;
}
KTRC_BUILTIN(setting_whole_number_or, integerOr, Pure);

} // namespace ktrc
