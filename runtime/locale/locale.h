// Java 8's locale data, which predates CLDR: number symbols, month and day names, and week rules.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace ktrc {

/// Locales last as long as the process. Looking one up takes a lock, so do it once, not for each row.
struct Locale {
  /// Takes "pt_BR", "pt-BR" or "pt". As in Java, an unknown country falls back to the language, and an
  /// unknown language to English. An empty name gives the default locale.
  static const Locale &named(std::string_view name);
  /// The locale that `environment.locale` names.
  static const Locale &byDefault() { return named({}); }

  /// As asked for, whether or not Java has data for them.
  std::string language;
  std::string country;

  std::string_view decimalSymbol;
  std::string_view groupingSymbol;
  std::string_view minusSign;
  std::string_view currencySymbol;
  std::string_view currencyCode;
  /// The mask of NumberFormat.getInstance.
  std::string_view numberPattern;

  /// Sunday is 1.
  int firstDayOfWeek = 1;
  int minimalDaysInFirstWeek = 1;
  std::array<std::string_view, 12> months;
  std::array<std::string_view, 12> shortMonths;
  std::array<std::string_view, 12> standaloneMonths;
  /// From Sunday.
  std::array<std::string_view, 7> weekdays;
  std::array<std::string_view, 7> shortWeekdays;
  std::array<std::string_view, 2> amPm;
  std::array<std::string_view, 2> eras;
};

} // namespace ktrc
