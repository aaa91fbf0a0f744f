#include "runtime/job/comparison.h"

#include <algorithm>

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

bool meetsCondition(const EntryRun &run, double number, FunctionRef<double(std::string_view)> parse) {
  const std::string &condition = run.settings["condition"].text();
  if (condition == "between") {
    std::string minimum = run.expanded("minimum"), maximum = run.expanded("maximum");
    if (parse(minimum) >= parse(maximum))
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
