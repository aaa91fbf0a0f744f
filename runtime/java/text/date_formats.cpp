// SimpleDateFormat. The object holds only its settings, and each thread keeps the compiled forms.
#include "runtime/java/recent.h"
#include "runtime/java/support.h"
#include "runtime/java/text/locales.h"
#include "runtime/number/java_number.h"
#include "runtime/time/date_format.h"

namespace ktrc::java {
namespace {

struct SimpleDateFormat final : Managed<SimpleDateFormat> {
  Str className() const override { return "java.text.SimpleDateFormat"; }
  void trace(Collector &collector) override { collector.visit(mask); }

  const DateFormat &compiled() const {
    struct Entry {
      const Locale *locale;
      bool lenient;
      DateFormat format;
    };
    thread_local Recent<Entry> recent;
    auto matches = [&](const Entry &entry) {
      return entry.format.mask() == mask && entry.locale == locale && &entry.format.zone() == zone &&
             entry.lenient == lenient;
    };
    auto make = [&] {
      return throwingAs("java.lang.IllegalArgumentException",
                        [&] { return Entry{locale, lenient, DateFormat(mask, *locale, *zone, lenient)}; });
    };
    return recent.find(matches, make).format;
  }

  Str mask;
  const Locale *locale = nullptr;
  const TimeZone *zone = nullptr;
  bool lenient = true;
};

} // namespace

static void applyMask(Context &context, SimpleDateFormat &self, Str mask) {
  self.mask = kept(context, mask);
  self.compiled();
}
static SimpleDateFormat &make(Context &context, Str mask, Str locale) {
  auto &made = makeObject<SimpleDateFormat>(context);
  made.locale = &localeOf(locale);
  made.zone = &zoneOf({});
  applyMask(context, made, mask);
  return made;
}
static Str maskOf(const SimpleDateFormat &self) noexcept { return self.mask; }
static void setZone(SimpleDateFormat &self, Str zone) noexcept { self.zone = &zoneOf(zone); }
static Str zoneIdOf(Context &context, const SimpleDateFormat &self) noexcept {
  return context.arena.copy(self.zone->id());
}
static void setLenient(SimpleDateFormat &self, bool lenient) noexcept { self.lenient = lenient; }

static Str format(Context &context, const SimpleDateFormat &self, Date date) {
  const DateFormat &compiled = self.compiled();
  TextBuilder text = TextBuilder::start(context.arena, compiled.maxSize());
  text.size = static_cast<uint32_t>(compiled.format(text.data, date.millis) - text.data);
  return text.finish(context.arena);
}
static Str formatObject(Context &context, const SimpleDateFormat &self, ScriptObject *object) {
  const Box *boxed = asBox(object);
  if (!boxed || holdsBytes(boxed->storage) || boxed->storage == Type::Boolean)
    throwIllegalArgument("Cannot format given Object as a Date");
  Value value = boxed->value;
  return format(context, self,
                {boxed->storage == Type::Number ? truncateToLong(value.number) : value.integer});
}
static Date parse(const SimpleDateFormat &self, Str text) {
  if (std::optional<int64_t> millis = self.compiled().parse(text))
    return {*millis};
  throwJava("java.text.ParseException", fmt::format("Unparseable date: \"{}\"", text));
}
KTRC_BUILTIN(java_dates, make, Reads);
KTRC_BUILTIN(java_dates_apply, applyMask, Mutates);
KTRC_BUILTIN(java_dates_mask, maskOf, Reads);
KTRC_BUILTIN(java_dates_set_zone, setZone, Mutates);
KTRC_BUILTIN(java_dates_zone, zoneIdOf, Reads);
KTRC_BUILTIN(java_dates_set_lenient, setLenient, Mutates);
KTRC_BUILTIN(java_dates_format, format, Reads);
KTRC_BUILTIN(java_dates_format_object, formatObject, Reads);
KTRC_BUILTIN(java_dates_parse, parse, Reads);

KTRC_JAVA_CLASS(DateFormat, "java.text.DateFormat", Object, R"(
  static int FULL = 0
  static int LONG = 1
  static int MEDIUM = 2
  static int DEFAULT = 2
  static int SHORT = 3
  static DateFormat getInstance() = java.dates(java.locale_date_mask('', 3, 3), '')
  static DateFormat getDateInstance() = java.dates(java.locale_date_mask('', 2, null:Integer), '')
  static DateFormat getDateInstance(int) = java.dates(java.locale_date_mask('', $0, null:Integer), '')
  static DateFormat getDateInstance(int, Locale) = java.dates(java.locale_date_mask($1, $0, null:Integer), $1)
  static DateFormat getTimeInstance() = java.dates(java.locale_date_mask('', null:Integer, 2), '')
  static DateFormat getTimeInstance(int) = java.dates(java.locale_date_mask('', null:Integer, $0), '')
  static DateFormat getTimeInstance(int, Locale) = java.dates(java.locale_date_mask($1, null:Integer, $0), $1)
  static DateFormat getDateTimeInstance() = java.dates(java.locale_date_mask('', 2, 2), '')
  static DateFormat getDateTimeInstance(int, int) = java.dates(java.locale_date_mask('', $0, $1), '')
  static DateFormat getDateTimeInstance(int, int, Locale) = java.dates(java.locale_date_mask($2, $0, $1), $2)
  String format(Date) = java.dates_format($0, $1)
  String format(Object) = java.dates_format_object($0, $1)
  Date parse(String) = java.dates_parse($0, $1)
  void setLenient(boolean) = java.dates_set_lenient($0, $1)
  void setTimeZone(TimeZone) = java.dates_set_zone($0, $1)
  TimeZone getTimeZone() = java.dates_zone($0)
  void applyPattern(String) = java.dates_apply($0, $1)
  String toPattern() = java.dates_mask($0)
)");
KTRC_JAVA_CLASS(SimpleDateFormat, "java.text.SimpleDateFormat : DateFormat", Object, R"(
  new() = java.dates(java.locale_date_mask('', 3, 3), '')
  new(String) = java.dates($0, '')
  new(String, Locale) = java.dates($0, $1)
)");

} // namespace ktrc::java
