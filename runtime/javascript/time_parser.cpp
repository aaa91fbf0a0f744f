// `Date.parse` as in Rhino: one ISO form, or else the loose American forms of the first browsers, in which
// the punctuation around a number tells which part it is.
#include "runtime/base/ascii.h"
#include "runtime/base/builtin.h"
#include "runtime/base/split.h"
#include "runtime/javascript/times.h"

#include <cmath>
#include <cstdio>

namespace ktrc::javascript {
namespace {

class LooseParser {
public:
  double run(Str text) {
    for (size_t at = 0; at < text.size();) {
      char c = text[at];
      size_t end = at + 1;
      if (c == '(') {
        end = std::min(text.find(')', at), text.size()) + 1;
      } else if (isAsciiDigit(c)) {
        double value = c - '0';
        for (; end < text.size() && isAsciiDigit(text[end]); ++end)
          value = value * 10 + (text[end] - '0');
        if (!number(value, end < text.size() ? text[end] : ' '))
          return NAN;
        before = 0;
      } else if (c == '/' || c == ':' || c == '+' ||
                 (c == '-' && end < text.size() && isAsciiDigit(text[end]))) {
        before = c;
      } else if (static_cast<unsigned char>(c) > ' ' && c != ',' && c != '-') {
        while (end < text.size() && asciiLower(text[end]) >= 'a' && asciiLower(text[end]) <= 'z')
          ++end;
        if (!word(asciiLower(text.substr(at, end - at))))
          return NAN;
      }
      at = end;
    }
    if (!year || !month || !day)
      return NAN;
    double time =
        makeTime(*year, *month, *day, hours.value_or(0), minutes.value_or(0), seconds.value_or(0), 0);
    return minutesWest ? time + *minutesWest * 60000 : localToUtc(time);
  }

private:
  using Slot = std::optional<double>;

  static bool fill(Slot &slot, double value) { return !slot && (slot = value, true); }

  bool number(double value, char after) {
    bool endsWord = after <= ' ' || after == ',';
    if (before == '+' || before == '-') {
      bool isFree = minutesWest.value_or(0) == 0;
      minutesWest = (before == '+' ? -1 : 1) *
                    (value < 24 ? value * 60 : std::floor(value / 100) * 60 + std::fmod(value, 100));
      return hasOffset = true, isFree;
    }
    if (value >= 70 || (before == '/' && month && day && !year))
      return (endsWord || after == '/') && fill(year, value < 100 ? value + 1900 : value);
    if (after == ':')
      return fill(hours, value) || fill(minutes, value);
    if (after == '/')
      return fill(month, value - 1) || fill(day, value);
    if (!endsWord && after != '-')
      return false;
    if (hasOffset && value < 60)
      return *minutesWest += *minutesWest < 0 ? -value : value, true;
    return (hours && fill(minutes, value)) || (minutes && fill(seconds, value)) || fill(day, value);
  }

  bool word(const std::string &text) {
    auto position = [&](Str names) {
      std::vector<Str> list = splitAtAny(names, " ");
      auto found =
          std::ranges::find_if(list, [&](Str name) { return text.size() > 1 && name.starts_with(text); });
      return found == list.end() ? -1 : static_cast<int>(found - list.begin());
    };
    if (int half = position("am pm"); half >= 0)
      return hours && *hours <= 12 && (hours = std::fmod(*hours, 12) + 12 * half, true);
    if (position("monday tuesday wednesday thursday friday saturday sunday") >= 0)
      return true;
    if (int found =
            position("january february march april may june july august september october november december");
        found >= 0)
      return fill(month, found);
    int zone = position("gmt utc edt est cdt cst mdt mst pdt pst");
    minutesWest = zone < 2 ? 0 : 60 * (3 + (zone + 1) / 2);
    return zone >= 0;
  }

  Slot year, month, day, hours, minutes, seconds, minutesWest;
  char before = 0;
  bool hasOffset = false;
};

} // namespace

static double parseTime(Str text) noexcept {
  unsigned year, month, day, hours, minutes, seconds, millis;
  char zone = 0;
  if (text.find('T') != Str::npos &&
      std::sscanf(std::string(text).c_str(), "%u-%u-%uT%u:%u:%u.%u%c", &year, &month, &day, &hours, &minutes,
                  &seconds, &millis, &zone) == 8 &&
      zone == 'Z')
    return makeTime(year, month - 1.0, day, hours, minutes, seconds, millis);
  return LooseParser().run(text);
}
KTRC_BUILTIN(js_parse_time, parseTime, PerRun);

} // namespace ktrc::javascript
