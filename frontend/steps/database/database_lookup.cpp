// Database lookup.
#include "frontend/project.h"
#include "frontend/steps/database/keyed_step.h"
#include "runtime/convert/text_rules.h"
#include "runtime/engine/scope.h"

#include <fmt/core.h>

#include <algorithm>

namespace ktrc::frontend {

/// Returns whether the whole table is loaded.
static bool readCaching(Step &step, Attr &settings) {
  const bool caches = step["cache"].flag(), wantsAll = step["cache_load_all"].flag();
  const int64_t size = std::max<int64_t>(step["cache_size"].integer(0), 0);
  // Only the server can match patterns.
  const bool loadsAll =
      caches && wantsAll && std::ranges::none_of(step["lookup"].all("key"), [](const Setting &key) {
        return asciiLower(key["condition"].text()).find("like") != std::string::npos;
      });
  if (caches)
    settings.set("cache", size);
  settings.set("loadsAll", loadsAll);
  return loadsAll;
}

/// A Date whose mask is one of Kettle's own without a time stands for the start of its day.
static Field withoutHiddenTime(StageBuilder &b, const Field &given) {
  constexpr std::string_view masks[] = {"yyyy/MM/dd", "yyyy-MM-dd", "yyyyMMdd",   "MM/dd/yyyy", "MM-dd-yyyy",
                                        "MM/dd/yy",   "MM-dd-yy",   "dd/MM/yyyy", "dd-MM-yyyy"};
  if (given.meta.type != Type::Date || std::ranges::count(masks, given.meta.mask) == 0)
    return given;
  Field field = materialize(b, given);
  field.value =
      b.call("date.start_of_day", {b.once([&] { return b.call("date.zone", {b.string("")}); }), field.value});
  return field;
}

/// A compatibility switch makes values take their declared types instead of their columns'.
static bool usesDeclaredType(StageBuilder &b, const Setting &type) {
  static constexpr std::string_view name =
      "KETTLE_COMPATIBILITY_DB_LOOKUP_USE_FIELDS_RETURN_TYPE_CHOSEN_IN_UI";
  if (b.step.project().binding)
    return readBoolean(b.step
                           .ask(type, "the types of its values",
                                [](const Scope &, const Variables &variables) { return variables.get(name); })
                           .value_or(""))
        .value_or(false);
  b.inSetup([&] {
    b.when(b.call("convert.parse_boolean", {b.expanded(fmt::format("${{{}}}", name))}), [&] {
      b.call("run.fail",
             {b.string(fmt::format("{} needs an executable that is compiled without --schemas", name))});
    });
  });
  return false;
}

static void finishValue(StageBuilder &b, Field &field, const Setting &value, ir::Ref found) {
  if (Type declared = readType(value["type"]);
      declared != Type::Void && declared != field.meta.type && usesDeclaredType(b, value["type"]))
    field = {b.step.newField(field.meta.name, declared), valueAs(b, field, declared)};
  if (std::string text = value["default"].text(); !text.empty())
    field.value = b.choose(
        found, [&] { return field.value; },
        [&] {
          return convertTo(b, {b.step.newField(field.meta.name, Type::String), b.string(text)}, field.meta);
        });
}

static void lowerDBLookup(Step &step) {
  const Setting lookup = step["lookup"];
  Attr settings = readerSettings(step, lookup);
  const std::vector<Setting> keys = lookup.all("key"), values = lookup.all("value");
  std::vector<std::string> names;
  for (const Setting &key : keys)
    names.push_back(key["field"].text());
  for (const Setting &value : values)
    names.push_back(value["name"].text());
  const Layout columns = tableColumns(step, lookup["table"], settings, names).value_or(Layout(names.size()));

  const bool loadsAll = readCaching(step, settings);
  OperatorInput input = gatherOperands(
      step, settings,
      [&](OperandList &operands) {
        settings.set("key", operands.addLookupKey([&](size_t key, const Field &field) {
          Field converted = asColumn(operands.b, withoutHiddenTime(operands.b, field), columns[key]);
          // Only a value that is sent to the server is rounded.
          converted.meta.precision = loadsAll ? -1 : converted.meta.precision;
          return converted;
        }));
      },
      "DBLOOKUPD001");

  const std::string orderBy = lookup["orderby"].text();
  Attr selected = Attr::list();
  Layout results = {foundFlag(step)};
  for (size_t i = 0; i < values.size(); ++i) {
    std::string name = values[i]["name"].text(), newName = values[i]["rename"].textOr(name);
    Attr column = Attr::dict({{"column", name}});
    // The order may name a column by its new name.
    selected.add(orderBy.empty() || sameName(name, newName) || loadsAll ? column
                                                                        : column.set("alias", newName));
    // A column of the declared type gives a plain field, without the column's length.
    const FieldMeta &stored = columns[keys.size() + i];
    results.push_back(readType(values[i]["type"]) == stored.type ? step.newField("", stored.type) : stored);
    results.back().name = newName;
  }
  settings.set("columns", selected)
      .set("orderBy", orderBy)
      .set("refusesSeveral", lookup["fail_on_multiple"].flag());

  step.output(step.map(
      addRowOperator(step, "db.lookup", settings, input, results, "DBLOOKUPD001"), [&](StageBuilder &b) {
        const size_t first = b.row.fields.size() - results.size();
        ir::Ref found = takeFound(b, first);
        const Row unmatched{{b.row.fields.begin(), b.row.fields.begin() + static_cast<ptrdiff_t>(first)}};
        for (size_t i = 0; i < values.size(); ++i)
          finishValue(b, b.row.fields[first + i], values[i], found);
        if (lookup["eat_row_on_failure"].flag())
          b.when(found, [&] { b.emitRow(); });
        else if (step.hasErrorHop())
          b.when(
              found, [&] { b.emitRow(); },
              [&] {
                b.reject(unmatched, {b.integer(1), b.string("No lookup found"), b.null(Type::String),
                                     b.string("DBL001")});
              });
      }));
}
KTRC_STEP(DBLookup, lowerDBLookup);

} // namespace ktrc::frontend
