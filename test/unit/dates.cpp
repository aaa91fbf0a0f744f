// Masks, zones and the calendar give the answers that OpenJDK gives.
//
// RUN: unit-dates < %S/Inputs/dates.txt | diff %S/Inputs/dates.txt -
//
// Each line is a question, and is printed back with our answer in place of what follows ` => `:
//
//   format|ZONE|LOCALE|MASK|MILLIS
//   lenient|ZONE|LOCALE|MASK|TEXT              or strict; gives the milliseconds and the bytes read
//   calendar|ZONE|LOCALE|CHANGES|MILLIS        such as `add 2 -1 set 5 31`; gives the milliseconds and all
//   fields
#include "runtime/base/split.h"
#include "runtime/time/calendar.h"
#include "runtime/time/date_format.h"

#include <fmt/core.h>

#include <cstdio>

using namespace ktrc;

static int64_t number(std::string_view text) { return std::stoll(std::string(text)); }

static std::string parse(const DateFormat &format, std::string_view text) {
  size_t position = 0;
  std::optional<int64_t> millis = format.parsePrefix(text, position);
  if (format.parse(text) != millis)
    return "the fast path disagrees";
  return millis ? fmt::format("{} {}", *millis, position) : "refused";
}

static std::string change(Calendar calendar, std::string_view changes) {
  std::vector<std::string_view> words = splitAtAny(changes, " ");
  for (size_t i = 0; i + 2 < words.size(); i += 3) {
    auto action = words[i] == "add" ? &Calendar::add : words[i] == "roll" ? &Calendar::roll : &Calendar::set;
    (calendar.*action)(static_cast<Calendar::Field>(number(words[i + 1])),
                       static_cast<int32_t>(number(words[i + 2])));
  }
  std::string answer = std::to_string(calendar.millis());
  for (int field = 0; field < Calendar::ZoneOffset; ++field)
    answer += fmt::format(" {}", calendar.get(static_cast<Calendar::Field>(field)));
  return answer;
}

static std::string answer(const std::vector<std::string_view> &question) {
  const TimeZone &zone = TimeZone::named(question[1]);
  const Locale &locale = Locale::named(question[2]);
  if (question[0] == "calendar")
    return change({zone, locale, number(question[4])}, question[3]);
  if (std::string problem = DateFormat::checkMask(question[3]); !problem.empty())
    return problem;
  DateFormat format(question[3], locale, zone, question[0] == "lenient");
  return question[0] == "format" ? format.toString(number(question[4])) : parse(format, question[4]);
}

int main() {
  for (char line[1024 + overread] = {}; std::fgets(line, 1024, stdin);) {
    std::string_view text = line;
    if (size_t arrow = text.find(" => "); arrow != std::string_view::npos)
      fmt::print("{} => {}\n", text.substr(0, arrow), answer(splitAtAny(text.substr(0, arrow), "|")));
    else
      fmt::print("{}", text);
  }
}
