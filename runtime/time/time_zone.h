// java.util.TimeZone. The zone database is embedded, so an executable needs no file to know a zone.
//
// "Wall" times are milliseconds since 1970 on the zone's clocks.
#pragma once

#include "runtime/time/civil.h"

#include <span>
#include <string>
#include <vector>

namespace ktrc {

/// Zones last as long as the process. Looking one up takes a lock, so do it once, not for each row.
class TimeZone {
public:
  /// A stretch of time with one offset. It lasts until the next one starts.
  struct Period {
    int64_t start;
    /// Milliseconds ahead of UTC, with `daylight` included.
    int32_t offset;
    int32_t daylight;
  };

  /// Takes "Europe/Paris", "PST", "GMT+02:00" and the like. Null if Java knows no such zone.
  static const TimeZone *find(std::string_view id);
  /// As in Java, an unknown id gives GMT. An empty one gives the default zone.
  static const TimeZone &named(std::string_view id);
  /// The zone that `environment.timeZone` names, or else TZ, or else the system's. It takes no lock.
  static const TimeZone &byDefault();
  static const TimeZone &utc();

  const std::string &id() const { return identifier; }
  /// Today's offset without daylight saving. Java also applies it to all times before 1900.
  int32_t rawOffset() const { return raw; }
  /// How far today's daylight saving moves the clocks, if there is any.
  int32_t daylightSavings() const { return savings; }
  /// The English name: "CEST", or in full "Central European Summer Time".
  std::string_view name(bool daylight, bool full) const { return names[2 * daylight + full]; }

  int32_t offsetAt(int64_t millis) const noexcept { return isFixed ? raw : periodAt(millis).offset; }
  int32_t daylightAt(int64_t millis) const noexcept { return isFixed ? 0 : periodAt(millis).daylight; }
  int64_t toWall(int64_t millis) const noexcept { return millis + offsetAt(millis); }
  /// A time that the clocks skip is read with the offset before, and one that they repeat with that after.
  int64_t fromWall(int64_t wall) const noexcept { return wall - (isFixed ? raw : periodAtWall(wall).offset); }
  int32_t daylightAtWall(int64_t wall) const noexcept { return isFixed ? 0 : periodAtWall(wall).daylight; }
  /// Whether the clocks skip the time.
  bool skips(int64_t wall) const noexcept { return !isFixed && toWall(fromWall(wall)) != wall; }

  /// Finds the zone name that starts the text, trying this zone's names first, and drops it from there.
  const TimeZone *takeName(std::string_view &text, bool &daylight) const;

private:
  friend class ZoneLoader;

  /// Periods are listed from 1900 until the rules have run for a whole cycle of the calendar, 400 years.
  static constexpr int64_t listStart = gregorianDays(1899, 12, 1) * millisPerDay;
  static constexpr int64_t listEnd = gregorianDays(2500, 1, 1) * millisPerDay;
  static constexpr int bucketShift = 33;

  /// Moves the time into the listed span, and gives a period that does not start after it.
  const Period *periodBefore(int64_t &time) const {
    constexpr int64_t cycle = daysPer400Years * millisPerDay;
    if (static_cast<uint64_t>(time - listStart) >= listEnd - listStart) [[unlikely]]
      time = time < 0 ? listStart : listEnd - cycle + (time - listEnd) % cycle;
    return &periods[buckets[(time - listStart) >> bucketShift]];
  }

  const Period &periodAt(int64_t millis) const {
    const Period *period = periodBefore(millis);
    period += period[1].start <= millis;
    while (period[1].start <= millis)
      ++period;
    return *period;
  }

  const Period &periodAtWall(int64_t wall) const {
    const Period *period = periodBefore(wall);
    period += period[1].start + period[1].offset <= wall;
    while (period[1].start + period[1].offset <= wall)
      ++period;
    return *period;
  }

  bool isFixed = true;
  int32_t raw = 0;
  int32_t savings = 0;
  /// The last one never starts.
  std::vector<Period> periods;
  /// For each stretch of about 99 days, the period that holds the day before it.
  std::vector<uint16_t> buckets;
  std::string identifier;
  std::string_view names[4];
};

/// The clock, in milliseconds since 1970.
int64_t currentMillis() noexcept;

} // namespace ktrc
