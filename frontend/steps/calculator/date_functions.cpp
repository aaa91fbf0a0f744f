// The Calculator's functions on dates. All but the hour of day work in the default zone, not the field's.
#include "frontend/steps/calculator/calculator.h"
#include "runtime/time/civil.h"

namespace ktrc::frontend {
namespace {

/// Calls a built-in on the default zone, the date A and any further arguments.
ir::Ref onDate(Calculation &c, std::string_view builtin, std::vector<ir::Ref> arguments = {}) {
  StageBuilder &b = c.builder;
  ir::Ref zone = b.once([&] { return b.call("date.zone", {b.string("")}); });
  arguments.insert(arguments.begin(), {zone, c.as(0, Type::Date)});
  return b.call(builtin, std::move(arguments));
}

ir::Ref hourOfDay(Calculation &c) {
  StageBuilder &b = c.builder;
  ir::Ref zone =
      b.once([&] { return b.call("date.zone_for_hours", {b.string(c.operands[0].meta.timeZone)}); });
  return b.call("date.hour", {zone, c.as(0, Type::Date)});
}

template <int64_t unit>
ir::Ref addElapsed(Calculation &c) {
  return c.builder.call("date.add_elapsed",
                        {c.as(0, Type::Date), c.as(1, Type::Integer), c.builder.integer(unit)});
}

template <int64_t unit>
ir::Ref difference(Calculation &c) {
  return onDate(c, "date.difference", {c.as(1, Type::Date), c.builder.integer(unit)});
}

ir::Ref addDays(Calculation &c) { return onDate(c, "date.add_days", {c.as(1, Type::Integer)}); }
ir::Ref addMonths(Calculation &c) { return onDate(c, "date.add_months", {c.as(1, Type::Integer)}); }
ir::Ref workingDays(Calculation &c) { return onDate(c, "date.working_days", {c.as(1, Type::Date)}); }

ir::Ref addTime(Calculation &c) {
  return c.builder.call("date.add_time", {c.as(0, Type::Date), c.as(1, Type::String), c.as(2, Type::String)});
}

} // namespace

#define DATE_FUNCTION(name, type, builtin)                                                                   \
  KTRC_CALCULATOR_FUNCTION(name, type, 1, [](Calculation &c) { return onDate(c, builtin); })

DATE_FUNCTION(YEAR_OF_DATE, Integer, "date.year");
DATE_FUNCTION(QUARTER_OF_DATE, Integer, "date.quarter");
DATE_FUNCTION(MONTH_OF_DATE, Integer, "date.month");
DATE_FUNCTION(DAY_OF_YEAR, Integer, "date.day_of_year");
DATE_FUNCTION(DAY_OF_MONTH, Integer, "date.day_of_month");
DATE_FUNCTION(DAY_OF_WEEK, Integer, "date.day_of_week");
DATE_FUNCTION(WEEK_OF_YEAR, Integer, "date.week");
DATE_FUNCTION(WEEK_OF_YEAR_ISO8601, Integer, "date.iso_week");
DATE_FUNCTION(YEAR_OF_DATE_ISO8601, Integer, "date.iso_year");
DATE_FUNCTION(MINUTE_OF_HOUR, Integer, "date.minute");
DATE_FUNCTION(SECOND_OF_MINUTE, Integer, "date.second");
DATE_FUNCTION(REMOVE_TIME_FROM_DATE, Date, "date.start_of_day");
KTRC_CALCULATOR_FUNCTION(HOUR_OF_DAY, Integer, 1, hourOfDay);

KTRC_CALCULATOR_FUNCTION(ADD_MONTHS, Date, 2, addMonths);
KTRC_CALCULATOR_FUNCTION(ADD_DAYS, Date, 2, addDays);
KTRC_CALCULATOR_FUNCTION(ADD_HOURS, Date, 2, addElapsed<millisPerHour>);
KTRC_CALCULATOR_FUNCTION(ADD_MINUTES, Date, 2, addElapsed<millisPerMinute>);
KTRC_CALCULATOR_FUNCTION(ADD_SECONDS, Date, 2, addElapsed<millisPerSecond>);
KTRC_CALCULATOR_FUNCTION(ADD_TIME_TO_DATE, Date, 2, addTime);

KTRC_CALCULATOR_FUNCTION(DATE_DIFF, Integer, 2, difference<millisPerDay>);
KTRC_CALCULATOR_FUNCTION(DATE_DIFF_HR, Integer, 2, difference<millisPerHour>);
KTRC_CALCULATOR_FUNCTION(DATE_DIFF_MN, Integer, 2, difference<millisPerMinute>);
KTRC_CALCULATOR_FUNCTION(DATE_DIFF_SEC, Integer, 2, difference<millisPerSecond>);
KTRC_CALCULATOR_FUNCTION(DATE_DIFF_MSEC, Integer, 2, difference<1>);
KTRC_CALCULATOR_FUNCTION(DATE_WORKING_DIFF, Integer, 2, workingDays);

} // namespace ktrc::frontend
