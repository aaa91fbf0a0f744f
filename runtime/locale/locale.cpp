// The table is embedded as it is, and a row is split only when it is asked for.
#include "runtime/locale/locale.h"

#include "runtime/base/ascii.h"
#include "runtime/base/environment.h"

#include <algorithm>
#include <cstring>
#include <forward_list>
#include <mutex>

namespace ktrc {
namespace {

// Defines `localeTable`, the text of java-locales.tsv.
#include "locale_table.inc"

std::string_view takeUntil(std::string_view &text, std::string_view separators) {
  std::string_view piece = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(std::min(text.size(), piece.size() + 1));
  return piece;
}

/// The table from just after `key` on, or nothing.
std::string_view tableAfter(const std::string &key) {
  const void *found = memmem(localeTable.data(), localeTable.size(), key.data(), key.size());
  if (!found)
    return {};
  return localeTable.substr(static_cast<const char *>(found) - localeTable.data() + key.size());
}

void readRow(std::string_view row, Locale &locale) {
  auto next = [&] { return takeUntil(row, "\t|\n"); };
  auto fill = [&](auto &names) { std::generate(names.begin(), names.end(), next); };
  for (std::string_view *symbol : {&locale.decimalSymbol, &locale.groupingSymbol, &locale.minusSign,
                                   &locale.currencySymbol, &locale.currencyCode, &locale.numberPattern})
    *symbol = next();
  locale.firstDayOfWeek = next()[0] - '0';
  locale.minimalDaysInFirstWeek = next()[0] - '0';
  fill(locale.months);
  fill(locale.shortMonths);
  fill(locale.standaloneMonths);
  fill(locale.weekdays);
  fill(locale.shortWeekdays);
  fill(locale.amPm);
  fill(locale.eras);
}

void load(Locale &locale) {
  if (std::string_view row = tableAfter("\n" + locale.language + "_" + locale.country + "\t"); !row.empty())
    return readRow(row, locale);
  std::string_view row = tableAfter("\n" + locale.language + "\t");
  readRow(row.empty() ? tableAfter("\nen\t") : row, locale);
  // The currency goes with the country, and is shown by its code in a foreign language.
  if (row = tableAfter("_" + locale.country + "\t"); !row.empty()) {
    Locale native;
    readRow(row, native);
    locale.currencySymbol = locale.currencyCode = native.currencyCode;
  }
}

} // namespace

const Locale &Locale::named(std::string_view name) {
  if (name.empty())
    name = environment.locale;
  std::string language = asciiLower(takeUntil(name, "_-.@"));
  std::string country(takeUntil(name, "_-.@"));
  for (char &c : country)
    c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 32) : c;
  // Java 8 keeps the withdrawn codes of Hebrew and Indonesian.
  if (language == "he")
    language = "iw";
  else if (language == "id")
    language = "in";

  static std::mutex mutex;
  static auto &loaded = *new std::forward_list<Locale>;
  std::lock_guard lock(mutex);
  for (const Locale &locale : loaded)
    if (locale.language == language && locale.country == country)
      return locale;
  load(loaded.emplace_front(Locale{std::move(language), std::move(country)}));
  return loaded.front();
}

} // namespace ktrc
