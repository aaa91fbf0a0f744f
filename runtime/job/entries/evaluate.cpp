// Compares a variable, or a field of the first result row, with given values.
#include "runtime/base/ascii.h"
#include "runtime/engine/row_block.h"
#include "runtime/io/wildcard.h"
#include "runtime/job/comparison.h"
#include "runtime/time/date_format.h"

#include <algorithm>

namespace ktrc {
namespace {

/// Takes `NAME`, `${NAME}` or `%%NAME%%`.
std::string_view bareName(std::string_view text) {
  text = trimAscii(text);
  for (std::string_view mark : {"${", "%%"})
    text.remove_prefix(text.starts_with(mark) ? mark.size() : 0);
  for (std::string_view mark : {"}", "%%"})
    text.remove_suffix(text.ends_with(mark) ? mark.size() : 0);
  return text;
}

bool compareText(const EntryRun &run, const std::string &text) {
  std::string condition = run.settings["condition"].text(), other = run.expanded("value");
  bool isNegated = condition.starts_with("not") || condition == "different";
  if (condition.ends_with("contains"))
    return (text.find(other) != text.npos) != isNegated;
  if (condition == "startswith" || condition == "notstatwith")
    return text.starts_with(other) != isNegated;
  if (condition == "endswith" || condition == "notendwith")
    return text.ends_with(other) != isNegated;
  if (condition == "regexp")
    return other.empty() ? text.empty() : Wildcard(other).selects(text);
  if (!condition.ends_with("inlist"))
    return (text == other) != isNegated;
  return std::ranges::any_of(listItems(other),
                             [&](std::string_view item) { return trimAscii(item) == text; }) != isNegated;
}

bool compareDates(const EntryRun &run, const std::string &text) {
  std::string mask = run.expanded("mask");
  DateFormat format(mask.empty() ? "M/d/yy h:mm a" : mask, Locale::byDefault(), TimeZone::byDefault(), true);
  auto parse = [&](std::string_view given) {
    size_t position = 0;
    std::optional<int64_t> millis = format.parsePrefix(given, position);
    if (!millis)
      fail("'{}' is not a date of the form {}", given, format.mask());
    return static_cast<double>(*millis);
  };
  return meetsCondition(run, parse(text), parse);
}

bool evaluate(EntryRun &run) {
  const std::string &type = run.settings["type"].text();
  std::string text;
  if (run.settings["field"].isSet()) {
    if (run.result.rows.empty())
      fail("there is no result row to read the field `{}` from", run.expanded("field"));
    text = fieldText(run.result.rows.front(), run.expanded("field"));
  } else {
    const std::string &variable = run.settings["variable"].text();
    bool isSet = run.variables.find(bareName(variable));
    if (run.flag("testIfSet"))
      return isSet;
    if (!isSet && type == "string" && run.settings["condition"].text() == "equal" &&
        run.expanded("value").empty())
      return true;
    text = run.variables.expand(Variables::hasReferences(variable) ? variable : "${" + variable + "}");
  }

  if (type == "string")
    return compareText(run, text);
  if (type == "number")
    return meetsCondition(run, parseNumber(text), parseNumber);
  if (type == "datetime")
    return compareDates(run, text);
  if (text.empty())
    fail("empty text is not a Boolean");
  text = asciiLower(text);
  return (text == "y" || text == "yes" || text == "true" || text == "1") ==
         (run.settings["condition"].text() == "true");
}

} // namespace

KTRC_ENTRY(value_evaluate, evaluate);

} // namespace ktrc
