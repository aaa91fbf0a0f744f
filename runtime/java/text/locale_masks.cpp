// The masks that DateFormat's and NumberFormat's factories choose by locale. A country with no row in the
// table has those of its language.
#include "runtime/base/split.h"
#include "runtime/java/support.h"
#include "runtime/java/text/locales.h"

namespace ktrc::java {

constexpr Str table =
#include "java-masks.inc"
    ;

/// Columns count from the one after the locale's name.
static Str maskOf(Context &context, Str name, int64_t column) noexcept {
  const Locale &locale = localeOf(name);
  size_t start = Str::npos;
  for (const std::string &key : {locale.language + '_' + locale.country, locale.language, std::string("en")})
    start = start == Str::npos ? table.find('\n' + key + '\t') : start;
  Str row = table.substr(start + 1, table.find('\n', start + 1) - start - 1);
  return context.arena.copy(splitAtAny(row, "\t")[column + 1]);
}

Str dateMask(Context &context, Str locale, std::optional<int64_t> date, std::optional<int64_t> time) {
  if (static_cast<uint64_t>(date.value_or(0) | time.value_or(0)) > 3)
    throwIllegalArgument("Illegal date or time style");
  Str dates = maskOf(context, locale, date.value_or(0)),
      times = maskOf(context, locale, 4 + time.value_or(0));
  if (!date || !time)
    return date ? dates : times;
  return context.arena.copy(fmt::format(fmt::runtime(maskOf(context, locale, 8)), dates, times));
}
static Str numberMask(Context &context, Str locale) noexcept {
  return context.arena.copy(localeOf(locale).numberPattern);
}
KTRC_BUILTIN(java_locale_mask, maskOf, PerRun);
KTRC_BUILTIN(java_locale_date_mask, dateMask, PerRun);
KTRC_BUILTIN(java_locale_number_mask, numberMask, PerRun);

} // namespace ktrc::java
