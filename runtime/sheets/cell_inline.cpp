// Takes cells apart, and makes them, in stages.
#include "runtime/base/builtin.h"
#include "runtime/sheets/cell.h"
#include "runtime/time/civil.h"
#include "runtime/time/time_zone.h"

#include <cmath>

namespace ktrc::sheets {

using Kind = Cell::Kind;

/// Sheets believe in 1900-02-29, so the dates before this one are a day out.
constexpr int64_t firstTrueSerial = 61;

static bool isKind(Value cell, int64_t kind) noexcept { return !cell.isNull() && cell.data[0] == kind; }
static Str textOf(Bytes cell) noexcept { return cell.view.substr(1); }
static double numberOf(Bytes cell) noexcept { return Cell::unpack(Value::ofText(cell.view)).number; }
static bool truthOf(Bytes cell) noexcept { return numberOf(cell) != 0; }
/// The JXL engine rounds to seconds, and puts a bare time on the day before.
static Date dateOf(const TimeZone &zone, Bytes cell, bool asJxl) noexcept {
  double serial = std::fmin(numberOf(cell), 1e9), days = std::floor(serial);
  int64_t unit = asJxl ? millisPerSecond : 1;
  int64_t day = static_cast<int64_t>(days) - epochSerial + (days < firstTrueSerial && !(asJxl && days == 0));
  return {zone.fromWall(day * millisPerDay +
                        std::llround((serial - days) * millisPerDay / static_cast<double>(unit)) * unit)};
}
KTRC_BUILTIN(cell_is, isKind, Pure);
KTRC_BUILTIN(cell_text, textOf, Pure);
KTRC_BUILTIN(cell_number, numberOf, Pure);
KTRC_BUILTIN(cell_truth, truthOf, Pure);
KTRC_BUILTIN(cell_date, dateOf, PerRun);

static Bytes packed(Context &context, Cell cell) { return {cell.pack(context.arena).text()}; }
template <Kind kind>
static Bytes ofText(Context &context, Str text) noexcept {
  return packed(context, {kind, 0, text});
}
static Bytes ofNumber(Context &context, double number) noexcept {
  return packed(context, {Kind::Number, number});
}
static Bytes ofTruth(Context &context, bool truth) noexcept {
  return packed(context, {Kind::Boolean, truth ? 1.0 : 0.0});
}
static Bytes ofDate(Context &context, const TimeZone &zone, Date date) noexcept {
  double serial = static_cast<double>(zone.toWall(date.millis) + epochSerial * millisPerDay) / millisPerDay;
  return packed(context, {Kind::Date, serial >= 1 && serial < firstTrueSerial ? serial - 1 : serial});
}
KTRC_BUILTIN(cell_of_text, ofText<Kind::Text>, Pure);
KTRC_BUILTIN(cell_of_formula, ofText<Kind::Formula>, Pure);
KTRC_BUILTIN(cell_of_number, ofNumber, Pure);
KTRC_BUILTIN(cell_of_truth, ofTruth, Pure);
KTRC_BUILTIN(cell_of_date, ofDate, PerRun);

} // namespace ktrc::sheets
