#include "frontend/steps/database/keyed_step.h"

#include "runtime/database/keyed/conditions.h"

#include <algorithm>

namespace ktrc::frontend {

size_t OperandList::add(const Field &field) {
  size_t position =
      std::ranges::find_if(fields,
                           [&](const Field &known) {
                             return known.value == field.value && known.meta.type == field.meta.type;
                           }) -
      fields.begin();
  if (position == fields.size())
    fields.push_back(field);
  return position;
}

static std::vector<Setting> keysOf(const Setting &parent) {
  std::vector<Setting> keys = parent.all("key");
  if (keys.empty())
    parent.error("bad-setting", "has no key by which to find the table's rows");
  return keys;
}

Attr OperandList::addNaturalKey(std::string_view condition) {
  Attr conditions = Attr::list();
  for (const Setting &key : keysOf(b.step["fields"])) {
    conditions.add(
        Attr::dict({{"column", key["lookup"].text()}, {"condition", condition}, {"operand", fields.size()}}));
    fields.push_back(b.field(key["name"]));
  }
  return conditions;
}

Attr OperandList::addLookupKey(FunctionRef<Field(size_t, Field)> adapt) {
  Attr conditions = Attr::list();
  for (const Setting &key : keysOf(b.step["lookup"])) {
    const db::ComparisonKind *kind = db::findComparison(key["condition"].textOr("="));
    if (!kind) {
      key["condition"].unsupported(fmt::format("the comparator '{}'", key["condition"].text()));
      kind = db::findComparison("IS NULL");
    }
    auto operand = [&](const Setting &name) {
      return add(adapt ? adapt(conditions.items().size(), b.field(name)) : b.field(name));
    };
    key.ignore({"name", "name2"});
    Attr condition = Attr::dict({{"column", key["field"].text()}, {"condition", kind->name}});
    if (kind->operands > 0)
      condition.set("operand", operand(key["name"]));
    if (kind->operands > 1)
      condition.set("upper", operand(key["name2"]));
    conditions.add(condition);
  }
  return conditions;
}

OperatorInput gatherOperands(Step &step, Attr &settings, FunctionRef<void(OperandList &)> gather,
                             std::string_view errorCode) {
  return withOperands(
      step, step.input(),
      [&](StageBuilder &b) {
        OperandList operands(b);
        gather(operands);
        settings.set("operands", operands.fields.size());
        return operands.fields;
      },
      errorCode);
}

FieldMeta foundFlag(const Step &step) { return step.newField("(is found)", Type::Boolean); }

ir::Ref takeFound(StageBuilder &b, size_t position) {
  ir::Ref found = b.row.fields[position].value;
  b.row.fields.erase(b.row.fields.begin() + static_cast<ptrdiff_t>(position));
  return found;
}

Attr readerSettings(Step &step, const Setting &parent) {
  return databaseSettings(step).set("schema", parent["schema"].text()).set("table", parent["table"].text());
}

std::optional<Layout> tableColumns(Step &step, const Setting &where, const Attr &settings,
                                   const std::vector<std::string> &names) {
  Attr sql = Attr::list();
  for (const std::string &name : names)
    sql.add(sql.items().empty() ? "SELECT " : ", ").add(Attr::dict({{"name", name}}));
  sql.add(" FROM ").add(Attr::dict({{"schema", settings["schema"]}, {"table", settings["table"]}}));
  return queryColumns(step, where, Attr::dict({{"connection", settings["connection"]}, {"sql", sql}}));
}

Field asColumn(StageBuilder &b, const Field &field, const FieldMeta &column) {
  Field given = materialize(b, field), converted = given;
  converted.meta.type = column.type;
  converted.value = convertTo(b, given, converted.meta);
  return converted;
}

void addMergedValues(OperandList &operands, Attr &settings, bool inserts, bool updates) {
  Attr inserted = Attr::list(), updated = Attr::list();
  for (const Setting &value : operands.b.step["lookup"].all("value")) {
    Setting source = value[value["rename"].text().empty() ? "name" : "rename"];
    Attr slot =
        Attr::dict({{"column", value["name"].text()}, {"operand", operands.add(operands.b.field(source))}});
    inserted.add(slot);
    // A step that cannot insert has no use for a column that it does not update.
    if ((value["update"].flag(true) || !inserts) && updates)
      updated.add(slot);
  }
  if (inserts)
    settings.set("inserted", inserted);
  settings.set("updated", updated);
}

static void rejectMissing(StageBuilder &b, std::string_view errorCode) {
  std::string names;
  ir::Ref description = b.string("Entry to update with following key could not be found: ");
  auto append = [&](ir::Ref text) { description = b.call("string.concat", {description, text}); };
  for (const Setting &key : b.step["lookup"].all("key")) {
    const db::ComparisonKind *kind = db::findComparison(key["condition"].textOr("="));
    // Kettle binds the field of `= ~NULL` twice.
    size_t count = !kind ? 0 : kind->operands + (kind->comparison == db::Comparison::EqualOrBothNull);
    for (size_t i = 0; i < count; ++i)
      if (std::optional<size_t> position =
              b.row.indexOf(key[i > 0 && kind->operands > 1 ? "name2" : "name"].text())) {
        const Field &field = b.row.fields[*position];
        append(b.string(names.empty() ? "[" : ", ["));
        append(b.call("value.or_else", {valueAs(b, field, Type::String), b.string("null")}));
        append(b.string("]"));
        names += (names.empty() ? "" : ", ") + field.meta.name + (i >= kind->operands ? "_1" : "");
      }
  }
  b.reject(b.row, {b.integer(1), description, b.string(names), b.string(errorCode)});
}

Rows mergeExisting(Step &step, Attr settings, const OperatorInput &input, std::string_view errorCode) {
  settings.set("ifMissing", step.hasErrorHop() ? "pass" : "fail");
  return step.map(addRowOperator(step, "db.merge", settings, input, {foundFlag(step)}, errorCode),
                  [&](StageBuilder &b) {
                    ir::Ref found = takeFound(b, b.row.fields.size() - 1);
                    if (step.hasErrorHop())
                      b.when(found, [&] { b.emitRow(); }, [&] { rejectMissing(b, errorCode); });
                  });
}

void readTechnicalKey(Step &step, Attr &settings) {
  Setting key = step["fields"]["return"];
  if (key["name"].text().empty())
    key["name"].error("bad-setting", "names no technical key");
  // The method alone decides, and Kettle takes any other word for the table's maximum.
  key.ignore({"use_autoinc"});
  settings.set("keyColumn", key["name"].text())
      .set("keySource", key["creation_method"].textOr("tablemax"))
      .set("sequence", step["sequence"].text());
}

} // namespace ktrc::frontend
