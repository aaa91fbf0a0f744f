// The bulk loaders of PostgreSQL and MySQL. Values reach the server directly, so the delimiter, enclosure and
// encoding of Kettle's intermediate text mean nothing.
#include "frontend/steps/database/database_step.h"

namespace ktrc::frontend {

using LoadedValue = Field (*)(StageBuilder &b, const Field &field, const Setting &mapping);

static Field dateText(StageBuilder &b, const Field &field, std::string mask) {
  Field date{b.step.newField("", Type::Date), valueAs(b, field, Type::Date)};
  date.meta.mask = std::move(mask);
  return textOperand(b, date);
}

static bool isTime(const Field &field) {
  return field.meta.type == Type::Date || field.meta.type == Type::Timestamp;
}

static void addLoader(Step &step, Attr settings, LoadedValue loadedValue) {
  std::vector<Setting> mappings = step.settings().all("mapping");
  Attr columns = Attr::list();
  // The tags are named the wrong way round.
  for (const Setting &mapping : mappings)
    columns.add(mapping["stream_name"].text());
  if (mappings.empty())
    step["table"].error("missing-setting", "loads no fields");
  // Unlike bound parameters, empty text stays text, and numbers are not rounded.
  Rows rows = step.map(step.input(), [&](StageBuilder &b) {
    std::vector<Field> operands;
    for (const Setting &mapping : mappings)
      operands.push_back(loadedValue(b, materialize(b, b.field(mapping["field_name"])), mapping));
    b.row.fields.insert(b.row.fields.begin(), operands.begin(), operands.end());
  });
  step.output(addRowOperator(step, "db.insert", settings.set("columns", columns).set("bulk", true),
                             {rows, mappings.size()}, {}));
}

static Field postgreSqlValue(StageBuilder &b, const Field &field, const Setting &mapping) {
  std::string mask = mapping["date_mask"].text();
  if (isTime(field))
    return mask == "DATE"       ? dateText(b, field, "yyyy-MM-dd")
           : mask == "DATETIME" ? dateText(b, field, "yyyy-MM-dd HH:mm:ss.SSS")
                                : textOperand(b, field);
  if (field.meta.type == Type::Boolean)
    return {b.step.newField("", Type::Integer), valueAs(b, field, Type::Integer)};
  return field.meta.type == Type::Number ? Field{b.step.newField("", Type::String), javaText(b, field)}
                                         : field;
}

static void lowerPostgreSqlLoader(Step &step) {
  Attr settings = writerSettings(step, step["schema"], step["table"], step["commit"]);
  // Any error stops Kettle 9.1's loader, whatever this says.
  step.settings().ignore({"enclosure", "delimiter", "stop_on_error", "PsqlPath"});
  if (std::string database = step["dbname_override"].text(); !database.empty())
    settings.set("connection", Attr(settings["connection"]).set("databaseOverride", database));
  settings.set("truncate", sameName(step.resolved(step["load_action"]), "truncate")).set("waitsForRow", true);
  addLoader(step, settings, postgreSqlValue);
}
KTRC_STEP(PGBulkLoader, lowerPostgreSqlLoader);

static Field mySqlValue(StageBuilder &b, const Field &field, const Setting &mapping) {
  std::string format = mapping["field_format_ok"].text();
  if (isTime(field) && (format == "DATE" || format == "TIMESTAMP"))
    return dateText(b, field, format == "DATE" ? "yyyy-MM-dd" : "yyyy-MM-dd HH:mm:ss");
  return field;
}

static void lowerMySqlLoader(Step &step) {
  Attr settings = writerSettings(step, step["schema"], step["table"], step["bulk_size"]);
  step.settings().ignore(
      {"enclosure", "delimiter", "escape_char", "encoding", "fifo_file_name", "ignore", "local"});
  // To MySQL, loading a local file implies IGNORE.
  settings.set("verb", step["replace"].flag()                          ? "REPLACE"
                       : step["ignore"].flag() || step["local"].flag() ? "INSERT IGNORE"
                                                                       : "INSERT");
  addLoader(step, settings, mySqlValue);
}
KTRC_STEP(MySQLBulkLoader, lowerMySqlLoader);

} // namespace ktrc::frontend
