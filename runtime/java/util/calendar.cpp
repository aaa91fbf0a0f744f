// Date, Timestamp and GregorianCalendar. A Date travels as its instant, so its setters, marked with `$`,
// give the new one, and each front end puts that in the receiver's place.
#include "runtime/time/calendar.h"

#include "runtime/java/support.h"
#include "runtime/java/text/locales.h"
#include "runtime/time/date_format.h"

namespace ktrc::java {
namespace {

constexpr Str illegalArgument = "java.lang.IllegalArgumentException";

struct CalendarObject final : Managed<CalendarObject> {
  explicit CalendarObject(const Calendar &calendar) : calendar(calendar) {}

  Str className() const override { return "java.util.GregorianCalendar"; }
  int32_t hashCode(Context &) override { return static_cast<int32_t>(calendar.millis()); }
  bool equals(Context &, ScriptObject &object) override {
    auto *other = dynamic_cast<CalendarObject *>(&object);
    return other && calendar.millis() == other->calendar.millis() &&
           &calendar.zone() == &other->calendar.zone();
  }
  int compareTo(Context &, ScriptObject &object) override {
    auto *other = dynamic_cast<CalendarObject *>(&object);
    if (!other)
      throwClassCast(object.className(), className());
    return (calendar.millis() > other->calendar.millis()) - (calendar.millis() < other->calendar.millis());
  }

  Calendar calendar;
};

Calendar::Field fieldNumbered(int64_t number) {
  checkIndex("ArrayIndexOutOfBoundsException", number, Calendar::FieldCount);
  return static_cast<Calendar::Field>(number);
}

/// Takes the year, month, day, hour, minute and second, or the first few.
void setFields(Calendar &calendar, std::span<const Value> values) {
  constexpr Calendar::Field fields[] = {Calendar::Year,      Calendar::Month,  Calendar::DayOfMonth,
                                        Calendar::HourOfDay, Calendar::Minute, Calendar::Second};
  for (size_t i = 0; i < values.size(); ++i)
    calendar.set(fields[i], static_cast<int32_t>(values[i].integer));
}

} // namespace

static int64_t fieldOfDate(Date date, int64_t field) noexcept {
  return Calendar(zoneOf({}), localeOf({}), date.millis).get(static_cast<Calendar::Field>(field));
}
static Date dateWithField(Date date, int64_t field, int64_t value) noexcept {
  Calendar calendar(zoneOf({}), localeOf({}), date.millis);
  calendar.set(static_cast<Calendar::Field>(field), static_cast<int32_t>(value));
  return {calendar.millis()};
}
static Date dateOfFields(std::span<const Value> values) noexcept {
  Calendar calendar(zoneOf({}), localeOf({}));
  setFields(calendar, values);
  return {calendar.millis()};
}
static Timestamp parseTimestamp(Str text) {
  if (std::optional<Timestamp> parsed = parseJavaTimestamp(text))
    return *parsed;
  throwIllegalArgument("Timestamp format must be yyyy-mm-dd hh:mm:ss[.fffffffff]");
}
static int64_t nanosOf(Timestamp value) noexcept {
  return floorModulo(value.millis, 1000) * 1'000'000 + value.nanos;
}
KTRC_BUILTIN(java_date_field, fieldOfDate, PerRun);
KTRC_BUILTIN(java_date_with, dateWithField, PerRun);
KTRC_BUILTIN(java_date_of, dateOfFields, PerRun);
KTRC_BUILTIN(java_parse_timestamp, parseTimestamp, PerRun);
KTRC_BUILTIN(java_timestamp_nanos, nanosOf, Pure);

static CalendarObject &calendarNow(Context &context, Str zone, Str locale) noexcept {
  return makeObject<CalendarObject>(context, Calendar(zoneOf(zone), localeOf(locale), currentMillis()));
}
static CalendarObject &calendarOfFields(Context &context, std::span<const Value> values) noexcept {
  auto &made = makeObject<CalendarObject>(context, Calendar(zoneOf({}), localeOf({})));
  setFields(made.calendar, values);
  return made;
}
static CalendarObject &copyOf(Context &context, const CalendarObject &self) noexcept {
  return makeObject<CalendarObject>(context, self.calendar);
}
static int64_t millisOf(CalendarObject &self) {
  return throwingAs(illegalArgument, [&] { return self.calendar.millis(); });
}
template <int32_t (Calendar::*query)(Calendar::Field)>
static int64_t ask(CalendarObject &self, int64_t number) {
  Calendar::Field field = fieldNumbered(number);
  return throwingAs(illegalArgument, [&] { return (self.calendar.*query)(field); });
}
template <void (Calendar::*operation)(Calendar::Field, int32_t)>
static void change(CalendarObject &self, int64_t number, int64_t amount) {
  Calendar::Field field = fieldNumbered(number);
  throwingAs(illegalArgument, [&] { (self.calendar.*operation)(field, static_cast<int32_t>(amount)); });
}
static void setMillis(CalendarObject &self, int64_t millis) { self.calendar.setMillis(millis); }
static void setSeveral(CalendarObject &self, std::span<const Value> values) {
  setFields(self.calendar, values);
}
static void clear(CalendarObject &self, std::optional<int64_t> field) {
  field ? self.calendar.clear(fieldNumbered(*field)) : self.calendar.clear();
}
static void setZone(CalendarObject &self, Str zone) { self.calendar.setZone(zoneOf(zone)); }
static Str zoneIdOf(Context &context, CalendarObject &self) noexcept {
  return context.arena.copy(self.calendar.zone().id());
}
static void setLenient(CalendarObject &self, bool lenient) noexcept { self.calendar.lenient = lenient; }
template <int32_t Calendar::*rule>
static int64_t weekRule(CalendarObject &self) noexcept {
  return self.calendar.*rule;
}
template <int32_t Calendar::*rule>
static void setWeekRule(CalendarObject &self, int64_t value) {
  self.calendar.*rule = static_cast<int32_t>(value);
  // The week fields that were already computed are now stale.
  if (Calendar settled = self.calendar; std::optional<int64_t> millis = settled.tryMillis())
    self.calendar.setMillis(*millis);
}
static int64_t weekYear(CalendarObject &self) { return self.calendar.weekYear(); }
static bool isLeap(int64_t year) noexcept { return isLeapYear(year); }
static std::optional<Str> displayName(Context &context, CalendarObject &self, int64_t field, int64_t style,
                                      Str name) {
  const Locale &locale = localeOf(name);
  int64_t value = ask<&Calendar::get>(self, field);
  bool isLong = style & 2;
  switch (field) {
  case Calendar::Month:
    return context.arena.copy((isLong ? locale.months : locale.shortMonths)[value]);
  case Calendar::DayOfWeek:
    return context.arena.copy((isLong ? locale.weekdays : locale.shortWeekdays)[value - 1]);
  case Calendar::AmPm:
  case Calendar::Era:
    return context.arena.copy((field == Calendar::Era ? locale.eras : locale.amPm)[value]);
  default:
    return std::nullopt;
  }
}
KTRC_BUILTIN(java_calendar, calendarNow, Reads);
KTRC_BUILTIN(java_calendar_of, calendarOfFields, Reads);
KTRC_BUILTIN(java_calendar_copy, copyOf, Reads);
KTRC_BUILTIN(java_calendar_millis, millisOf, Reads);
KTRC_BUILTIN(java_calendar_get, ask<&Calendar::get>, Reads);
KTRC_BUILTIN(java_calendar_minimum, ask<&Calendar::actualMinimum>, Reads);
KTRC_BUILTIN(java_calendar_maximum, ask<&Calendar::actualMaximum>, Reads);
KTRC_BUILTIN(java_calendar_set, change<&Calendar::set>, Mutates);
KTRC_BUILTIN(java_calendar_add, change<&Calendar::add>, Mutates);
KTRC_BUILTIN(java_calendar_roll, change<&Calendar::roll>, Mutates);
KTRC_BUILTIN(java_calendar_set_millis, setMillis, Mutates);
KTRC_BUILTIN(java_calendar_set_fields, setSeveral, Mutates);
KTRC_BUILTIN(java_calendar_clear, clear, Mutates);
KTRC_BUILTIN(java_calendar_set_zone, setZone, Mutates);
KTRC_BUILTIN(java_calendar_zone, zoneIdOf, Reads);
KTRC_BUILTIN(java_calendar_set_lenient, setLenient, Mutates);
KTRC_BUILTIN(java_calendar_first_day, weekRule<&Calendar::firstDayOfWeek>, Reads);
KTRC_BUILTIN(java_calendar_minimal_days, weekRule<&Calendar::minimalDaysInFirstWeek>, Reads);
KTRC_BUILTIN(java_calendar_set_first_day, setWeekRule<&Calendar::firstDayOfWeek>, Mutates);
KTRC_BUILTIN(java_calendar_set_minimal_days, setWeekRule<&Calendar::minimalDaysInFirstWeek>, Mutates);
KTRC_BUILTIN(java_calendar_week_year, weekYear, Reads);
KTRC_BUILTIN(java_calendar_name, displayName, Reads);
KTRC_BUILTIN(java_is_leap_year, isLeap, Pure);

KTRC_JAVA_CLASS(Date, "java.util.Date : Comparable", Date, R"(
  new() = date.now()
  new(long) = value.reinterpret($0)
  new(int, int, int) = java.date_of(integer.add($0, 1900), $1, $2)
  new(int, int, int, int, int) = java.date_of(integer.add($0, 1900), $1, $2, $3, $4)
  new(int, int, int, int, int, int) = java.date_of(integer.add($0, 1900), $1, $2, $3, $4, $5)
  Object clone() = java.box($0, 5, $class)
  long getTime() = value.reinterpret($0)
  int getYear() = integer.subtract(java.date_field($0, 1), 1900)
  int getMonth() = java.date_field($0, 2)
  int getDate() = java.date_field($0, 5)
  int getDay() = integer.subtract(java.date_field($0, 7), 1)
  int getHours() = java.date_field($0, 11)
  int getMinutes() = java.date_field($0, 12)
  int getSeconds() = java.date_field($0, 13)
  Date $setTime(long) = value.reinterpret($1)
  Date $setYear(int) = java.date_with($0, 1, integer.add($1, 1900))
  Date $setMonth(int) = java.date_with($0, 2, $1)
  Date $setDate(int) = java.date_with($0, 5, $1)
  Date $setHours(int) = java.date_with($0, 11, $1)
  Date $setMinutes(int) = java.date_with($0, 12, $1)
  Date $setSeconds(int) = java.date_with($0, 13, $1)
  int getTimezoneOffset() = integer.divide(java.zone_offset('', value.reinterpret:Integer($0)), -60000)
  boolean before(Date) = integer.less(value.reinterpret:Integer($0), value.reinterpret:Integer($1))
  boolean after(Date) = integer.less(value.reinterpret:Integer($1), value.reinterpret:Integer($0))
  int compareTo(Date) = integer.compare(value.reinterpret:Integer($0), value.reinterpret:Integer($1))
)");
static_assert(static_cast<int>(Type::Date) == 5);

KTRC_JAVA_CLASS(Timestamp, "java.sql.Timestamp : Date", Timestamp, R"(
  new(long) = convert.date_to_timestamp(value.reinterpret:Date($0))
  static Timestamp valueOf(String) = java.parse_timestamp($0)
  Timestamp $setTime(long) = convert.date_to_timestamp(value.reinterpret:Date($1))
  int getNanos() = java.timestamp_nanos($0)
  int compareTo(Timestamp) = convert.compare_timestamps($0, $1)
  String toString() = convert.timestamp_java_text($0)
)");

KTRC_JAVA_CLASS(Calendar, "java.util.Calendar : Comparable", Object, R"(
  static int ERA = 0
  static int YEAR = 1
  static int MONTH = 2
  static int WEEK_OF_YEAR = 3
  static int WEEK_OF_MONTH = 4
  static int DAY_OF_MONTH = 5
  static int DAY_OF_YEAR = 6
  static int DAY_OF_WEEK = 7
  static int DAY_OF_WEEK_IN_MONTH = 8
  static int AM_PM = 9
  static int HOUR = 10
  static int HOUR_OF_DAY = 11
  static int MINUTE = 12
  static int SECOND = 13
  static int MILLISECOND = 14
  static int ZONE_OFFSET = 15
  static int DST_OFFSET = 16
  static int DATE = 5
  static int SUNDAY = 1
  static int MONDAY = 2
  static int TUESDAY = 3
  static int WEDNESDAY = 4
  static int THURSDAY = 5
  static int FRIDAY = 6
  static int SATURDAY = 7
  static int JANUARY = 0
  static int FEBRUARY = 1
  static int MARCH = 2
  static int APRIL = 3
  static int MAY = 4
  static int JUNE = 5
  static int JULY = 6
  static int AUGUST = 7
  static int SEPTEMBER = 8
  static int OCTOBER = 9
  static int NOVEMBER = 10
  static int DECEMBER = 11
  static int AM = 0
  static int PM = 1
  static int SHORT = 1
  static int LONG = 2
  static Calendar getInstance() = java.calendar('', '')
  static Calendar getInstance(TimeZone) = java.calendar($0, '')
  static Calendar getInstance(Locale) = java.calendar('', $0)
  static Calendar getInstance(TimeZone, Locale) = java.calendar($0, $1)
  Object clone() = java.calendar_copy($0)
  int get(int) = java.calendar_get($0, $1)
  int getActualMinimum(int) = java.calendar_minimum($0, $1)
  int getActualMaximum(int) = java.calendar_maximum($0, $1)
  int getWeekYear() = java.calendar_week_year($0)
  String getDisplayName(int, int, Locale) = java.calendar_name($0, $1, $2, $3)
  Date getTime() = value.reinterpret(java.calendar_millis($0))
  long getTimeInMillis() = java.calendar_millis($0)
  void setTime(Date) = java.calendar_set_millis($0, value.reinterpret:Integer($1))
  void setTimeInMillis(long) = java.calendar_set_millis($0, $1)
  void set(int, int) = java.calendar_set($0, $1, $2)
  void set(int, int, int) = java.calendar_set_fields($0, $1, $2, $3)
  void set(int, int, int, int, int) = java.calendar_set_fields($0, $1, $2, $3, $4, $5)
  void set(int, int, int, int, int, int) = java.calendar_set_fields($0, $1, $2, $3, $4, $5, $6)
  void add(int, int) = java.calendar_add($0, $1, $2)
  void roll(int, int) = java.calendar_roll($0, $1, $2)
  void roll(int, boolean) = java.calendar_roll($0, $1, value.select($2, 1, -1))
  void clear() = java.calendar_clear($0, null:Integer)
  void clear(int) = java.calendar_clear($0, $1)
  boolean before(Calendar) = integer.less(java.calendar_millis($0), java.calendar_millis($1))
  boolean after(Calendar) = integer.less(java.calendar_millis($1), java.calendar_millis($0))
  TimeZone getTimeZone() = java.calendar_zone($0)
  void setTimeZone(TimeZone) = java.calendar_set_zone($0, $1)
  void setLenient(boolean) = java.calendar_set_lenient($0, $1)
  int getFirstDayOfWeek() = java.calendar_first_day($0)
  void setFirstDayOfWeek(int) = java.calendar_set_first_day($0, $1)
  int getMinimalDaysInFirstWeek() = java.calendar_minimal_days($0)
  void setMinimalDaysInFirstWeek(int) = java.calendar_set_minimal_days($0, $1)
)");
KTRC_JAVA_CLASS(GregorianCalendar, "java.util.GregorianCalendar : Calendar", Object, R"(
  static int BC = 0
  static int AD = 1
  new() = java.calendar('', '')
  new(TimeZone) = java.calendar($0, '')
  new(Locale) = java.calendar('', $0)
  new(TimeZone, Locale) = java.calendar($0, $1)
  new(int, int, int) = java.calendar_of($0, $1, $2)
  new(int, int, int, int, int) = java.calendar_of($0, $1, $2, $3, $4)
  new(int, int, int, int, int, int) = java.calendar_of($0, $1, $2, $3, $4, $5)
  boolean isLeapYear(int) = java.is_leap_year($1)
)");

} // namespace ktrc::java
