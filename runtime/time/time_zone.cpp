// Finds zones by id, and unpacks each from the tables of embed_zones.py when it is first used.
#include "runtime/time/time_zone.h"

#include "runtime/base/ascii.h"
#include "runtime/base/environment.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <ctime>
#include <forward_list>
#include <mutex>
#include <unistd.h>

namespace ktrc {
namespace {

struct ZoneNames {
  /// Standard, then daylight; each short, then full.
  std::string_view names[4];
  /// The zone that a text means by them.
  std::string_view zone;
};

struct ZoneRow {
  std::string_view id;
  uint32_t position;
  /// An index into `zoneNames`, or -1.
  int32_t names;
};

#include "zone_tables.inc"

class NumberReader {
public:
  explicit NumberReader(const uint8_t *data) : data(data) {}

  int64_t next() {
    uint64_t zigzag = 0;
    for (int shift = 0;; shift += 7) {
      zigzag |= uint64_t{*data & 127U} << shift;
      if (*data++ < 128)
        return static_cast<int64_t>(zigzag >> 1 ^ -(zigzag & 1));
    }
  }
  int32_t nextSmall() { return static_cast<int32_t>(next()); }

private:
  const uint8_t *data;
};

/// A yearly change of the clocks, on the given weekday (Sunday is 0) of a month's week. Week 5 is the last.
struct Rule {
  int32_t month, week, weekday, seconds, offsetIndex;

  int64_t startIn(int32_t year) const {
    int64_t first = gregorianDays(year, month, 1);
    int64_t day = (weekday + 8 - weekdayOf(first)) % 7 + 7 * (week - 1);
    if (day >= daysInMonth(year, month))
      day -= 7;
    return (first + day) * millisPerDay + seconds * millisPerSecond;
  }
};

std::string offsetId(int64_t millis) {
  int64_t minutes = std::abs(millis) / millisPerMinute;
  return fmt::format("GMT{}{:02}:{:02}", millis < 0 ? '-' : '+', minutes / 60, minutes % 60);
}

/// Reads `GMT+h`, `GMT+hmm` or `GMT+h:mm`.
std::optional<int32_t> offsetInId(std::string_view id) {
  if (id.size() < 5 || !id.starts_with("GMT") || (id[3] != '+' && id[3] != '-'))
    return std::nullopt;
  std::string digits(id.substr(4));
  if (digits.size() > 3 && digits[digits.size() - 3] == ':')
    digits.erase(digits.size() - 3, 1);
  if (digits.size() > 4 || !std::all_of(digits.begin(), digits.end(), isAsciiDigit))
    return std::nullopt;
  int clock = std::stoi(digits) * (digits.size() <= 2 ? 100 : 1);
  if (clock / 100 > 23 || clock % 100 > 59)
    return std::nullopt;
  return (id[3] == '-' ? -1 : 1) * (clock / 100 * millisPerHour + clock % 100 * millisPerMinute);
}

/// The zone that TZ names, or else the one that /etc/localtime links to.
std::string systemZoneId() {
  std::string id;
  if (const char *variable = std::getenv("TZ"); variable && *variable) {
    id = variable + (*variable == ':');
  } else {
    id.resize(PATH_MAX);
    id.resize(std::max<ssize_t>(0, readlink("/etc/localtime", id.data(), id.size())));
  }
  for (std::string_view folder : {"zoneinfo/", "posix/"})
    if (size_t at = id.find(folder); at != std::string::npos)
      id.erase(0, at + folder.size());
  if (id.empty() && access("/etc/localtime", R_OK) != 0)
    return "GMT";
  if (TimeZone::find(id))
    return id;
  // Like Java, settle for the offset that the C library reports now.
  time_t now = time(nullptr);
  tm local = {};
  localtime_r(&now, &local);
  return local.tm_gmtoff ? offsetId(local.tm_gmtoff * millisPerSecond) : "GMT";
}

/// The index of the name that starts the text, which is then dropped from there. Full names are tried first.
std::optional<int> takeOneOf(const std::string_view (&names)[4], std::string_view &text) {
  for (int index : {1, 0, 3, 2})
    if (equalsIgnoringAsciiCase(text.substr(0, names[index].size()), names[index])) {
      text.remove_prefix(names[index].size());
      return index;
    }
  return std::nullopt;
}

} // namespace

class ZoneLoader {
public:
  const TimeZone *find(std::string_view id) {
    const ZoneRow *row = std::ranges::lower_bound(zoneRows, id, {}, &ZoneRow::id);
    bool isListed = row != std::end(zoneRows) && row->id == id;
    std::optional<int32_t> offset = isListed ? std::nullopt : offsetInId(id);
    if (!isListed && !offset)
      return nullptr;
    std::string normalId = isListed ? std::string(id) : offsetId(*offset);

    std::lock_guard lock(mutex);
    for (const TimeZone &zone : zones)
      if (zone.identifier == normalId)
        return &zone;
    TimeZone &zone = zones.emplace_front();
    zone.identifier = std::move(normalId);
    if (isListed)
      unpack(NumberReader(zoneData + row->position), zone);
    else
      zone.raw = *offset;
    name(zone, isListed ? row->names : -1);
    return &zone;
  }

private:
  static void unpack(NumberReader reader, TimeZone &zone) {
    std::vector<TimeZone::Period> offsets(reader.next());
    for (TimeZone::Period &offset : offsets)
      offset = {0, reader.nextSmall() * 1000, reader.nextSmall() * 1000};
    std::vector<TimeZone::Period> &periods = zone.periods;
    auto addPeriod = [&](int64_t start, int64_t index) {
      periods.push_back({start, offsets[index].offset, offsets[index].daylight});
    };

    periods.push_back({INT64_MIN / 2});
    for (int64_t count = reader.next(), start = 0; count > 0; --count) {
      start += reader.next() * millisPerSecond;
      addPeriod(start, reader.next());
    }
    std::vector<Rule> rules(reader.next());
    for (Rule &rule : rules) {
      rule = {reader.nextSmall(), reader.nextSmall(), reader.nextSmall(), reader.nextSmall(),
              reader.nextSmall()};
      zone.savings = std::max(zone.savings, offsets[rule.offsetIndex].daylight);
    }
    if (!rules.empty()) {
      int32_t lastYear = dateOf(TimeZone::listEnd / millisPerDay).year;
      for (int32_t year = dateOf(periods.back().start / millisPerDay).year; year <= lastYear; ++year)
        for (const Rule &rule : rules)
          if (int64_t start = rule.startIn(year); start > periods.back().start)
            addPeriod(start, rule.offsetIndex);
    }
    zone.raw = periods.front().offset = periods.back().offset - periods.back().daylight;
    zone.isFixed = offsets.size() == 1;
    periods.push_back({INT64_MAX / 2});
    if (!zone.isFixed)
      fillBuckets(zone);
  }

  static void fillBuckets(TimeZone &zone) {
    zone.buckets.resize(((TimeZone::listEnd - TimeZone::listStart) >> TimeZone::bucketShift) + 1);
    int64_t time = TimeZone::listStart - millisPerDay;
    uint16_t period = 0;
    for (uint16_t &bucket : zone.buckets) {
      while (zone.periods[period + 1].start <= time)
        ++period;
      bucket = period;
      time += int64_t{1} << TimeZone::bucketShift;
    }
  }

  void name(TimeZone &zone, int32_t index) {
    if (index >= 0) {
      std::ranges::copy(zoneNames[index].names, zone.names);
      return;
    }
    zone.names[0] = zone.names[1] = offsetNames.emplace_front(offsetId(zone.raw));
    zone.names[2] = zone.names[3] = offsetNames.emplace_front(offsetId(zone.raw + zone.savings));
  }

  std::mutex mutex;
  std::forward_list<TimeZone> zones;
  std::forward_list<std::string> offsetNames;
};

const TimeZone *TimeZone::find(std::string_view id) {
  static auto &loader = *new ZoneLoader;
  return loader.find(id);
}

const TimeZone &TimeZone::named(std::string_view id) {
  if (id.empty())
    return byDefault();
  const TimeZone *zone = find(id);
  return zone ? *zone : *find("GMT");
}

const TimeZone &TimeZone::byDefault() {
  static const TimeZone &zone = named(environment.timeZone.empty() ? systemZoneId() : environment.timeZone);
  return zone;
}

const TimeZone &TimeZone::utc() {
  static const TimeZone &zone = named("UTC");
  return zone;
}

const TimeZone *TimeZone::takeName(std::string_view &text, bool &daylight) const {
  for (const TimeZone *zone : {this, &byDefault()})
    if (std::optional<int> index = takeOneOf(zone->names, text)) {
      daylight = *index >= 2;
      return zone;
    }
  for (const ZoneNames &row : zoneNames)
    if (std::optional<int> index = takeOneOf(row.names, text)) {
      daylight = *index >= 2;
      return find(row.zone);
    }
  return nullptr;
}

int64_t currentMillis() noexcept {
  timespec now = {};
  clock_gettime(CLOCK_REALTIME, &now);
  return now.tv_sec * millisPerSecond + now.tv_nsec / 1'000'000;
}

} // namespace ktrc
