#include "runtime/database/database_operator.h"

#include "runtime/base/ascii.h"

#include <algorithm>
#include <charconv>

namespace ktrc::db {

/// The run's connection with this key, which is opened if no step holds it.
static std::shared_ptr<Connection> share(const Scope &run, std::string key, ConnectionSettings settings) {
  static std::mutex mutex;
  static std::map<std::pair<const Scope *, std::string>, std::weak_ptr<Connection>> connections;

  std::unique_lock lock(mutex);
  std::erase_if(connections, [](const auto &entry) { return entry.second.expired(); });
  if (auto found = connections.find({&run, key}); found != connections.end())
    return found->second.lock();
  lock.unlock();
  std::shared_ptr<Connection> connection = Connection::open(std::move(settings));
  lock.lock();
  connections[{&run, std::move(key)}] = connection;
  return connection;
}

void DatabaseOperator::open() {
  ConnectionSettings resolved = resolveConnection(settings["connection"], step.variables);
  std::string key;
  if (resolved.dialect->family == Family::Sqlite)
    key = resolved.address();
  else if (isTransactional())
    key = resolved.name;
  else if (order() == Order::Exclusive && settings["table"].isSet())
    key = resolved.name + "\n" + asciiLower(resolved.quoteTable(expanded("schema"), expanded("table")));
  connection =
      key.empty() ? Connection::open(std::move(resolved)) : share(*step.scope, key, std::move(resolved));
  if (isTransactional())
    connection->begin();
}

void DatabaseOperator::close(Outcome outcome) {
  std::shared_ptr<Connection> closing = std::move(connection);
  if (!closing)
    return;
  // An Abort step keeps outputs, but a transactional transformation is undone by any error.
  bool erred = step.scope->result.errors > 0;
  if (outcome == Outcome::Keep && !closing->abandoned && !(isTransactional() && erred))
    closing->commit();
  else
    closing->rollback();
}

std::string DatabaseOperator::tableName() const {
  if (expanded("table").empty())
    fail("no table is named");
  return connection->settings.quoteTable(expanded("schema"), expanded("table"));
}

int64_t DatabaseOperator::integerSetting(std::string_view key, int64_t ifEmpty) const {
  std::string text(trimAscii(expanded(key)));
  auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), ifEmpty);
  if (!text.empty() && (problem != std::errc() || *end != '\0'))
    fail("the {} setting, '{}', is not a whole number", key, text);
  return ifEmpty;
}

void RowWriter::Run::reject(size_t row, std::string_view message) const {
  results(row)[-1] = Value::ofText(work.context.arena.copy(message));
}

void RowWriter::open() {
  DatabaseOperator::open();
  commitSize = isTransactional() ? 0 : std::max<int64_t>(integerSetting("commit", 0), 0);
}

void RowWriter::transact(Work &work, FunctionRef<void()> code) {
  try {
    if (!commitsEachStatement)
      connection->begin();
    if (!std::exchange(hasStarted, true))
      start(work);
    code();
  } catch (Error &error) {
    connection->abandoned = true;
    connection->rollback();
    if (std::string table = expanded("table"); !table.empty())
      error.message = fmt::format("table [{}]: {}", table, error.message);
    throw;
  }
}

void RowWriter::forEachRow(const Run &run, FunctionRef<void(size_t row)> code) {
  for (size_t row = 0; row < run.rows.size(); ++row)
    try {
      run.blame(row);
      rejectsRows() ? connection->undoOnFailure([&] { code(row); }) : code(row);
    } catch (const Error &error) {
      if (!rejectsRows() || error.severity != Severity::Catchable)
        throw;
      run.reject(row, error.message);
    }
}

void RowWriter::commit(Work &work, uint32_t origin) {
  if (!isTransactional())
    connection->commit();
  uncommitted = 0;
  const std::vector<Type> &types = node.outputs[0].types;
  for (size_t at = 0; at < held.size(); at += types.size()) {
    Value *row = work.output().append(origin);
    for (size_t i = 0; i < types.size(); ++i)
      row[i] = work.context.arena.copy(held[at + i], types[i]);
  }
  held.clear();
  heldBytes.reset();
}

void RowWriter::writeRun(Work &work, const Batch &rows, size_t first, size_t count) {
  const std::vector<Type> &types = node.outputs[0].types;
  const size_t width = types.size();
  Value *outputs = work.context.arena.allocateArray<Value>(count * width);
  std::fill_n(outputs, count * width, Value());
  inputs.clear();
  for (size_t i = 0; i < count; ++i) {
    inputs.push_back(rows.row(first + i));
    carry(outputs + i * width, 0, inputs.back(), 0);
  }
  uint32_t unblamed = work.context.origin;
  const Run run{inputs, work, rows.origins + first, outputs, width};
  passed = 0;
  write(run);
  work.context.origin = unblamed;
  passOn(run, count);
}

void RowWriter::passOn(const Run &run, size_t end) {
  const std::vector<Type> &types = node.outputs[0].types;
  const bool holds = commitSize > 0 && settings["holdsRows"].flag();
  for (; passed < end; ++passed) {
    const Value *row = run.outputs + passed * run.width;
    if (holds)
      for (size_t i = 0; i < run.width; ++i)
        held.push_back(heldBytes.copy(row[i], types[i]));
    else
      std::copy_n(row, run.width, run.work.output().append(run.origins[passed]));
  }
}

void RowWriter::commitAfter(const Run &run, size_t row) {
  passOn(run, row + 1);
  commit(run.work, run.origins[row]);
  connection->begin();
}

void RowWriter::consume(Work &work, size_t, const Batch &rows) {
  if (countsOwnWrites && !connection->abandoned)
    return transact(work, [&] { writeRun(work, rows, 0, rows.size); });
  for (size_t first = 0, count; first < rows.size && !connection->abandoned; first += count) {
    count = std::min<size_t>(rows.size - first, commitSize > 0 ? commitSize - uncommitted : INT64_MAX);
    transact(work, [&] {
      writeRun(work, rows, first, count);
      uncommitted += static_cast<int64_t>(count);
      if (uncommitted == commitSize)
        commit(work, rows.origins[first + count - 1]);
    });
  }
}

bool RowWriter::produce(Work &work) {
  if (!std::exchange(hasFinished, true))
    transact(work, [&] {
      finish(work);
      commit(work, 0);
    });
  Batch &rows = work.output();
  for (uint32_t i = 0; i < rows.size; ++i)
    rows.origins[i] = i;
  return rows.size > 0;
}

} // namespace ktrc::db
