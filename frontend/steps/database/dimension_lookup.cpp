// Dimension lookup/update.
#include "frontend/steps/database/keyed_step.h"
#include "runtime/base/ascii.h"
#include "runtime/engine/run_record.h"

#include <fmt/core.h>

namespace ktrc::frontend {

/// What a setting means, by its code or by the label that some files hold instead.
struct Spelling {
  std::string_view meaning, code, label;
};

/// Kettle takes any other text for the first.
static std::string_view meaningOf(const Setting &setting, std::span<const Spelling> spellings) {
  const std::string text = asciiLower(setting.text());
  for (const Spelling &spelling : spellings)
    if (text == spelling.code || (!spelling.label.empty() && text.starts_with(spelling.label)))
      return spelling.meaning;
  return spellings.front().meaning;
}

static constexpr Spelling roles[] = {{"version", "insert"},
                                     {"overwrite", "update"},
                                     {"punch", "y", "punch through"},
                                     {"writtenAt", "dateinsertedorupdated", "date of last insert or update"},
                                     {"insertedAt", "dateinserted", "date of last insert"},
                                     {"updatedAt", "dateupdated", "date of last update"},
                                     {"isLast", "lastversion", "last version"}};

static std::string_view startOf(Step &step) {
  constexpr Spelling starts[] = {{"none", "none"},
                                 {"sysdate", "sysdate", "system date"},
                                 {"trans_start", "trans_start", "start date of transformation"},
                                 {"null", "null", "empty (null) value"},
                                 {"column_value", "column_value", "a column value"}};
  std::string_view start = meaningOf(step["start_date_alternative"], starts);
  return step["use_start_date_alternative"].flag() ? start : "none";
}

static Field dateOperand(StageBuilder &b, const Field &field) {
  return {b.step.newField("", Type::Date), valueAs(b, field, Type::Date)};
}

static Field startOfRun(StageBuilder &b) {
  return {b.step.newField("", Type::Date),
          b.once([&] { return b.call("run.start_time", {b.currentStep()}); })};
}

/// Where the last run ended, if a log table tells, and else Kettle's earliest date.
static Field startOfDateRange(StageBuilder &b) {
  ir::Ref millis = b.once([&] {
    return b.call("run.recorded",
                  {b.currentStep(), b.boolean(false), b.string(lastEndVariable), b.integer(earliestDate)});
  });
  return {b.step.newField("", Type::Date), b.callAs(Type::Date, "value.reinterpret", {millis})};
}

/// Adds the conditions that pick the version which holds at the row's date.
static void addDateRange(OperandList &operands, Attr &settings, Attr key) {
  StageBuilder &b = operands.b;
  const Setting range = b.step["fields"]["date"];
  const std::string name = range["name"].text();
  // As in Kettle, a field that does not exist counts as none.
  const bool hasField = b.row.indexOf(name).has_value();
  if (!hasField && !name.empty() && !b.step.inputIsUnknown())
    range["name"].warning("unknown-field",
                          "names a date field that does not exist, so the run's start is used");
  Field date = hasField ? dateOperand(b, b.field(range["name"])) : startOfRun(b);
  b.when(b.call("value.is_null", {date.value}), [&] {
    b.call("run.fail", {b.string(fmt::format("the field [{}], which picks the version, is null", name))});
  });
  const size_t operand = operands.add(date);
  const std::string_view start = startOf(b.step);
  key.add(Attr::dict({{"column", range["from"].text()},
                      {"condition", start == "null" || start == "column_value" ? "IS NULL OR <=" : "<="},
                      {"operand", operand}}));
  key.add(Attr::dict({{"column", range["to"].text()}, {"condition", ">"}, {"operand", operand}}));
  settings.set("key", key).set("date", operand);
}

/// The step passes its input on converted and untrimmed.
static Rows withPlainFields(Step &step, const Rows &rows) {
  return step.map(rows, [&](StageBuilder &b) {
    for (Field &field : b.row.fields) {
      field = materialize(b, field);
      field.meta.trim = Trim::None;
    }
  });
}

static Rows update(Step &step, Attr settings, const FieldMeta &key) {
  const Setting fields = step["fields"];
  const std::string_view start = startOf(step);
  OperatorInput input = gatherOperands(step, settings, [&](OperandList &operands) {
    StageBuilder &b = operands.b;
    addDateRange(operands, settings, operands.addNaturalKey("="));
    Attr written = Attr::list();
    for (const Setting &field : fields.all("field")) {
      std::string_view role = meaningOf(field["update"], roles);
      Attr item = Attr::dict({{"column", field["lookup"].text()}, {"role", role}});
      field.ignore({"name"});
      if (role == "version" || role == "overwrite" || role == "punch")
        item.set("operand", operands.add(b.field(field["name"])));
      written.add(item);
    }
    settings.set("fields", written);
    if (start == "column_value") {
      size_t given = operands.add(dateOperand(b, b.field(step["start_date_field_name"])));
      settings.set("newFrom", given).set("oldTo", given);
    } else if (start == "trans_start") {
      settings.set("newFrom", operands.add(startOfDateRange(b))).set("oldTo", operands.add(startOfRun(b)));
    }
  });
  settings.set("keyParts", fields.all("key").size())
      .set("versionColumn", fields["return"]["version"].text())
      .set("fromColumn", fields["date"]["from"].text())
      .set("toColumn", fields["date"]["to"].text())
      .set("start", start)
      .set("minYear", step["min_year"].integer(1900))
      .set("maxYear", step["max_year"].integer(2199));
  return withPlainFields(step, addRowOperator(step, "db.dimension", settings, input, {key}));
}

static Rows lookUp(Step &step, Attr settings, const FieldMeta &key) {
  const bool preloads = step["preload_cache"].flag();
  const std::vector<Setting> fields = step["fields"].all("field");
  Attr selected = Attr::list({Attr::dict({{"column", settings["keyColumn"]}})});
  std::vector<std::string> names;
  for (const Setting &field : fields) {
    // Here it holds a type, but the column's own is used.
    field.ignore({"update"});
    selected.add(Attr::dict({{"column", names.emplace_back(field["lookup"].text())}}));
  }
  if (preloads)
    for (const Setting &part : step["fields"].all("key"))
      names.push_back(part["lookup"].text());
  const Layout columns =
      names.empty() ? Layout()
                    : tableColumns(step, step["table"], settings, names).value_or(Layout(names.size()));

  OperatorInput input = gatherOperands(step, settings, [&](OperandList &operands) {
    Attr naturalKey = operands.addNaturalKey("=");
    for (size_t i = 0; preloads && i < operands.fields.size(); ++i)
      operands.fields[i] = asColumn(operands.b, operands.fields[i], columns[fields.size() + i]);
    addDateRange(operands, settings, naturalKey);
  });
  Layout results = {step.newField("", Type::Boolean), key};
  for (size_t i = 0; i < fields.size(); ++i)
    results.emplace_back(columns[i]).name = fields[i]["name"].textOr(names[i]);
  settings.set("columns", selected).set("loadsAll", preloads);
  return withPlainFields(step, addRowOperator(step, "db.lookup", settings, input, results));
}

static void lowerDimensionLookup(Step &step) {
  // Rows are always sent in batches, in a way that keeps each row's outcome. The rest serves only one of the
  // modes.
  step.settings().ignore(
      {"useBatch", "preload_cache", "commit", "min_year", "max_year", "start_date_field_name"});
  step["fields"]["return"].ignore({"version"});
  const bool updates = step["update"].flag();
  Attr settings = updates ? writerSettings(step, step["schema"], step["table"], step["commit"], "1")
                          : readerSettings(step, step.settings());
  readTechnicalKey(step, settings);
  if (int64_t size = step["cache_size"].integer(-1); size >= 0)
    settings.set("cache", size);
  FieldMeta key =
      step.newField(step["fields"]["return"]["rename"].textOr(settings["keyColumn"].text()), Type::Integer);
  key.length = 9;
  key.precision = 0;
  step.output(updates ? update(step, settings, key) : lookUp(step, settings, key));
}
KTRC_STEP(DimensionLookup, lowerDimensionLookup);

} // namespace ktrc::frontend
