#include "runtime/java/text/locales.h"

#include "runtime/java/recent.h"
#include "runtime/java/support.h"

namespace ktrc::java {

template <class T>
static const T &named(Str name) {
  using Entry = std::pair<std::string, const T *>;
  thread_local Recent<Entry> recent;
  return *recent
              .find([&](const Entry &entry) { return entry.first == name; },
                    [&] { return Entry(name, &T::named(name)); })
              .second;
}
const Locale &localeOf(Str name) { return named<Locale>(name); }
const TimeZone &zoneOf(Str id) { return named<TimeZone>(id); }

static Str localeName(Context &context, Str name) noexcept {
  const Locale &locale = localeOf(name);
  return context.arena.copy(locale.country.empty() ? locale.language
                                                   : locale.language + '_' + locale.country);
}
static Str localePart(Context &context, Str name, bool country) noexcept {
  return context.arena.copy(country ? localeOf(name).country : localeOf(name).language);
}
KTRC_BUILTIN(java_locale, localeName, PerRun);
KTRC_BUILTIN(java_locale_part, localePart, PerRun);

static Str zoneId(Context &context, Str id) noexcept { return context.arena.copy(zoneOf(id).id()); }
static int64_t offsetAt(Str id, int64_t millis) noexcept { return zoneOf(id).offsetAt(millis); }
static int64_t rawOffset(Str id) noexcept { return zoneOf(id).rawOffset(); }
static int64_t savings(Str id) noexcept { return zoneOf(id).daylightSavings(); }
static bool isDaylight(Str id, Date date) noexcept { return zoneOf(id).daylightAt(date.millis) != 0; }
static Str zoneName(Context &context, Str id, bool daylight, bool full) noexcept {
  return context.arena.copy(zoneOf(id).name(daylight, full));
}
KTRC_BUILTIN(java_zone, zoneId, PerRun);
KTRC_BUILTIN(java_zone_offset, offsetAt, PerRun);
KTRC_BUILTIN(java_zone_raw_offset, rawOffset, PerRun);
KTRC_BUILTIN(java_zone_savings, savings, PerRun);
KTRC_BUILTIN(java_zone_is_daylight, isDaylight, PerRun);
KTRC_BUILTIN(java_zone_name, zoneName, PerRun);

KTRC_JAVA_CLASS(Locale, "java.util.Locale", String, R"(
  new(String) = java.locale($0)
  new(String, String) = java.locale(string.concat($0, '_', $1))
  new(String, String, String) = java.locale(string.concat($0, '_', $1))
  static Locale forLanguageTag(String) = java.locale($0)
  static Locale getDefault() = java.locale('')
  static Locale ROOT = 'en'
  static Locale ENGLISH = 'en'
  static Locale FRENCH = 'fr'
  static Locale GERMAN = 'de'
  static Locale ITALIAN = 'it'
  static Locale JAPANESE = 'ja'
  static Locale KOREAN = 'ko'
  static Locale CHINESE = 'zh'
  static Locale US = 'en_US'
  static Locale UK = 'en_GB'
  static Locale CANADA = 'en_CA'
  static Locale CANADA_FRENCH = 'fr_CA'
  static Locale FRANCE = 'fr_FR'
  static Locale GERMANY = 'de_DE'
  static Locale ITALY = 'it_IT'
  static Locale JAPAN = 'ja_JP'
  static Locale KOREA = 'ko_KR'
  static Locale CHINA = 'zh_CN'
  static Locale SIMPLIFIED_CHINESE = 'zh_CN'
  static Locale TAIWAN = 'zh_TW'
  String getLanguage() = java.locale_part($0, false)
  String getCountry() = java.locale_part($0, true)
)");
KTRC_JAVA_CLASS(TimeZone, "java.util.TimeZone", String, R"(
  static int SHORT = 0
  static int LONG = 1
  static TimeZone getTimeZone(String) = java.zone(value.select(string.is_empty($0), 'GMT', $0))
  static TimeZone getDefault() = java.zone('')
  String getID() = $0
  int getOffset(long) = java.zone_offset($0, $1)
  int getRawOffset() = java.zone_raw_offset($0)
  int getDSTSavings() = java.zone_savings($0)
  boolean useDaylightTime() = integer.to_boolean(java.zone_savings($0))
  boolean inDaylightTime(Date) = java.zone_is_daylight($0, $1)
  String getDisplayName() = java.zone_name($0, false, true)
  String getDisplayName(boolean, int) = java.zone_name($0, $1, integer.equal($2, 1))
)");

} // namespace ktrc::java
