#include "runtime/job/comparison.h"

#include "runtime/base/ascii.h"

#include <algorithm>
#include <charconv>

namespace ktrc {

std::vector<std::string_view> listItems(std::string_view list) {
  std::vector<std::string_view> items;
  if (list.empty())
    return {list};
  while (list.find_first_not_of(',') != list.npos) {
    items.push_back(list.substr(0, list.find(',')));
    list.remove_prefix(std::min(items.back().size() + 1, list.size()));
  }
  return items;
}

double parseNumber(std::string_view given) {
  std::string_view text = trimAscii(given);
  text.remove_prefix(text.starts_with('+'));
  double number = 0;
  auto [end, fault] = std::from_chars(text.begin(), text.end(), number);
  std::string_view rest(end, text.end());
  if (fault != std::errc() || rest.size() > 1 || rest.find_first_not_of("dDfF") != rest.npos)
    fail("'{}' is not a number", given);
  return number;
}

bool meetsCondition(const EntryRun &run, double number, FunctionRef<double(std::string_view)> parse) {
  const std::string &condition = run.settings["condition"].text();
  if (condition == "between") {
    std::string minimum = run.expanded("minimum"), maximum = run.expanded("maximum");
    if (run.flag("needsProperRange") && parse(minimum) >= parse(maximum))
      fail("the minimum, {}, is not below the maximum, {}", minimum, maximum);
    return number >= parse(minimum) && number <= parse(maximum);
  }
  std::string value = run.expanded("value");
  if (condition.ends_with("inlist"))
    return std::ranges::any_of(listItems(value), [&](std::string_view item) {
             return parse(item) == number;
           }) == (condition == "inlist");
  double other = parse(value);
  if (condition.starts_with("small"))
    return condition == "smaller" ? number < other : number <= other;
  if (condition.starts_with("greater"))
    return condition == "greater" ? number > other : number >= other;
  return (number == other) == (condition == "equal");
}

} // namespace ktrc
