#include "runtime/database/keyed/key_maker.h"

#include "runtime/database/cells.h"
#include "runtime/database/sql_text.h"

#include <algorithm>

namespace ktrc::db {

bool serverMakesKeys(const Attr &settings, const Dialect &dialect) {
  return settings["keySource"].text() == "autoinc" && dialect.family != Family::Oracle;
}

int64_t unknownKey(const Attr &settings, const Dialect &dialect) {
  return serverMakesKeys(settings, dialect) &&
         (dialect.family == Family::MySql || dialect.family == Family::Sqlite);
}

KeyedTable &KeyMaker::tableFor(const Value *) {
  if (!onlyTable) {
    table = &onlyTable.emplace(*connection, plan());
    prepare();
  }
  return *onlyTable;
}

ChangePlan KeyMaker::insertWithKey(std::vector<Slot> values, size_t blank) const {
  ChangePlan insert{ChangePlan::Kind::Insert, std::move(values)};
  if (serverMakesKeys(settings, connection->dialect()))
    insert.generatedKey = column("keyColumn");
  else
    insert.values.insert(insert.values.begin(), {column("keyColumn"), blank});
  return insert;
}

Value *KeyMaker::extend(const Run &run, size_t row, size_t extras) const {
  const size_t count = settings["operands"].integer();
  Value *operands = run.work.context.arena.allocateArray<Value>(count + extras);
  std::fill_n(std::copy_n(run.rows[row], count, operands), extras, Value());
  return operands;
}

Value KeyMaker::integerAt(const Run &run, const Value *found, size_t column) const {
  Arena &arena = run.work.context.arena;
  Type type = table->readTypes[column];
  return type == Type::Integer || found[column].isNull()
             ? found[column]
             : parseCell(arena, formatCell(arena, found[column], type), Type::Integer);
}

static bool takesKey(const ChangePlan &plan) {
  return plan.kind == ChangePlan::Kind::Insert && plan.generatedKey.empty();
}

void KeyMaker::complete(std::span<Queued> queue) {
  std::vector<Value *> keys;
  for (const Queued &each : queue)
    if (takesKey(each.change->plan))
      keys.push_back(each.parameters);
  if (keys.empty())
    return;
  if (std::string_view next = connection->dialect().nextValue;
      settings["keySource"].text() == "sequence" && !next.empty()) {
    std::string sequence = connection->settings.quoteTable(expanded("schema"), expanded("sequence"));
    std::vector<Call> draws(keys.size(), {&connection->prepare(fillPattern(next, sequence)), nullptr});
    Arena unused;
    return connection->runEach(
        draws, [&](size_t call, Cursor &result) { result.next(unused, {{Type::Integer}}, keys[call]); });
  }
  auto [last, isNew] = connection->lastKeys.try_emplace(table->name + "." + column("keyColumn"));
  if (isNew)
    last->second =
        connection->queryInteger(fmt::format("SELECT MAX({}) FROM {}", column("keyColumn"), table->name))
            .value_or(0);
  for (Value *key : keys)
    *key = Value::ofInteger(++last->second);
}

void KeyMaker::applied(const Run &run, const Queued &made) {
  if (takesKey(made.change->plan))
    *run.results(made.row) = made.parameters[0];
}

} // namespace ktrc::db
