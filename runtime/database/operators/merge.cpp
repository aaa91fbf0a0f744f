// Inserts, updates or deletes the rows of a table that each row's `key` picks.
//
// A row's operation is the setting `operation`, or the text operand `operationOperand` where that equals one
// of the settings `insertOn`, `updateOn` and `deleteOn`. With `searches`, a row is first looked for, and is
// updated only if one of the `updated` columns differs. `ifMissing` is then "insert", "fail" or "pass", and
// the one result tells whether it was there. The `inserted` columns are those of a new row. `tableOperand`
// names each row's table.
#include "runtime/database/cells.h"
#include "runtime/database/keyed/keyed_writer.h"
#include "runtime/database/keyed/row_cache.h"

#include <algorithm>

namespace ktrc::db {
namespace {

class Merge final : public KeyedWriter {
public:
  using KeyedWriter::KeyedWriter;

  void open() override {
    KeyedWriter::open();
    plan = startPlan();
    updated = readSlots(settings["updated"], connection->settings);
    for (const Slot &value : updated)
      if (searches)
        plan.read.push_back(value.column);
    if (settings["inserted"].isSet())
      plan.changes.push_back(
          {ChangePlan::Kind::Insert, readSlots(settings["inserted"], connection->settings)});
    update = plan.changes.size();
    plan.changes.push_back({ChangePlan::Kind::Update, updated, plan.key});
    plan.changes.push_back({ChangePlan::Kind::Delete, {}, plan.key});
    markers = {expanded("insertOn"), expanded("updateOn"), expanded("deleteOn")};
  }

private:
  enum class Operation : uint8_t { Insert, Update, Delete, None };

  Operation operationOf(const Value *operands) const {
    if (operationOperand < 0)
      return fixedOperation;
    Str text = operands[operationOperand].text();
    return text.empty() ? Operation::None
                        : static_cast<Operation>(std::ranges::find(markers, text) - markers.begin());
  }

  KeyedTable &tableFor(const Value *operands) override {
    if (tableOperand < 0 && !tables.empty())
      return tables.begin()->second;
    if (tableOperand >= 0)
      plan.table = operands[tableOperand].text();
    return tables.try_emplace(plan.table, *connection, plan).first->second;
  }

  bool looksFor(const Value *operands) override {
    return searches && operationOf(operands) != Operation::Insert;
  }

  bool differs(Arena &arena, const Value *operands, const Value *found) const {
    for (size_t i = 0; i < updated.size(); ++i)
      if (size_t operand = updated[i].operand;
          !isSameValue(arena, found[i], table->readTypes[i], operands[operand], plan.operandTypes[operand]))
        return true;
    return false;
  }

  std::string describeKey(Arena &arena, const Value *operands) const {
    std::string text;
    for (const Slot &slot : allOf(plan.key).slots)
      if (Value value = operands[slot.operand]; !slot.testsNull)
        text +=
            fmt::format("{}[{}]", text.empty() ? "" : ", ",
                        value.isNull() ? "null" : formatCell(arena, value, plan.operandTypes[slot.operand]));
    return text;
  }

  void decide(const Run &run, size_t row, const Value *found, bool wasSearched) override {
    const Value *operands = run.rows[row];
    Arena &arena = run.work.context.arena;
    Operation operation = operationOf(operands);
    *run.results(row) = Value::ofInteger(found || !wasSearched);
    run.work.count(Counter::Input, wasSearched || countsEveryRow);
    if (wasSearched && !found) {
      if (ifMissing == "insert")
        queue(run, row, 0, operands);
      else if (ifMissing == "fail")
        refuse(run, row,
               "Entry to update with following key could not be found: " + describeKey(arena, operands));
    } else if (operation == Operation::Insert) {
      queue(run, row, 0, operands);
    } else if (operation == Operation::Delete) {
      queue(run, row, update + 1, operands);
    } else if (operation == Operation::Update &&
               (found ? differs(arena, operands, found) : !updated.empty())) {
      queue(run, row, update, operands);
    }
  }

  const bool searches = settings["searches"].flag();
  const std::string_view ifMissing = settings["ifMissing"].text();
  const int64_t operationOperand = settings["operationOperand"].integer(-1);
  const int64_t tableOperand = settings["tableOperand"].integer(-1);
  const Operation fixedOperation =
      settings["operation"].text() == "delete" ? Operation::Delete : Operation::Update;
  /// Kettle counts an update's row as input even if it skips the search.
  const bool countsEveryRow = settings["operation"].text() == "update";

  TablePlan plan;
  std::vector<Slot> updated;
  /// The update's position in the plan. The delete follows it.
  size_t update = 0;
  std::array<std::string, 3> markers;
  std::map<std::string, KeyedTable> tables;
};

} // namespace

KTRC_OPERATOR(db_merge, Merge);

} // namespace ktrc::db
