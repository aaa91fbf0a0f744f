// Table output.
#include "frontend/steps/database/database_step.h"

namespace ktrc::frontend {

static Field namedField(StageBuilder &b, const Setting &name) {
  std::string resolved = b.step.resolved(name);
  std::optional<size_t> position = b.row.indexOf(resolved);
  return position ? b.row.fields[*position] : b.field(name);
}

/// The table's name, then `_` and the row's day or month.
static ir::Ref partitionName(StageBuilder &b) {
  Step &step = b.step;
  Field date = materialize(b, namedField(b, step["partitioning_field"]));
  if (date.meta.type != Type::Date && date.meta.type != Type::Timestamp && date.meta.type != Type::Void)
    step["partitioning_field"].error("bad-setting", "partitions by a field that is no date");
  b.when(b.call("value.is_null", {date.value}), [&] {
    b.call("run.fail",
           {b.string("Sorry, the partitioning field needs to contain a data value and can't be empty!")});
  });
  Field day{step.newField("", Type::Date), valueAs(b, date, Type::Date)};
  day.meta.mask = step["partitioning_daily"].flag() ? "_yyyyMMdd" : "_yyyyMM";
  return b.call("string.concat", {b.expanded(step["table"].text()), valueAs(b, day, Type::String)});
}

static void lowerTableOutput(Step &step) {
  Attr settings = writerSettings(step, step["schema"], step["table"], step["commit"]);
  // Rows are always sent in batches, in a way that keeps each row's outcome.
  step.settings().ignore({"use_batch", "fields", "partitioning_field", "partitioning_daily",
                          "partitioning_monthly", "tablename_field", "tablename_in_table", "return_field",
                          "truncate"});
  bool nameInField = step["tablename_in_field"].flag(), partitioned = step["partitioning_enabled"].flag();
  bool byDate = partitioned && (step["partitioning_daily"].flag() || step["partitioning_monthly"].flag()) &&
                !step["partitioning_field"].text().empty();
  bool specifiesFields = step["specify_fields"].flag();

  Attr columns = Attr::list();
  OperatorInput input = withOperands(
      step, step.input(),
      [&](StageBuilder &b) {
        std::vector<Field> operands;
        std::optional<Field> table;
        if (nameInField)
          table = namedField(b, step["tablename_field"]);
        if (specifiesFields)
          for (const Setting &field : step["fields"].all("field")) {
            operands.push_back(b.field(field["stream_name"]));
            columns.add(field["column_name"].text());
          }
        else
          for (const Field &field : b.row.fields)
            if (!table || step["tablename_in_table"].flag() || field.meta.name != table->meta.name) {
              operands.push_back(field);
              columns.add(field.meta.name);
            }
        if (table || byDate)
          operands.push_back(
              {step.newField("", Type::String), table ? valueAs(b, *table, Type::String) : partitionName(b)});
        return operands;
      },
      "TOP001");

  Layout results;
  if (step["return_keys"].flag()) {
    results.push_back(step.newField(step.resolved(step["return_field"]), Type::Integer));
    settings.set("returnsKey", true);
  }
  settings.set("columns", columns)
      .set("tablePerRow", nameInField || byDate)
      .set("truncate", step["truncate"].flag() && !nameInField && !partitioned)
      .set("ignoreErrors", step["ignore_errors"].flag());
  step.output(addRowOperator(step, "db.insert", settings, input, results, "TOP001"));
}
KTRC_STEP(TableOutput, lowerTableOutput);

} // namespace ktrc::frontend
