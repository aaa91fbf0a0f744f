#include "runtime/database/keyed/keyed_writer.h"

#include <algorithm>

namespace ktrc::db {

constexpr size_t widestWindow = 4096;
constexpr int touchedBits = 14;

TablePlan KeyedWriter::startPlan() const {
  std::span<const Type> types = operandTypes(settings["operands"].integer());
  return {expanded("schema"),
          expanded("table"),
          {types.begin(), types.end()},
          readConditions(settings["key"], connection->settings)};
}

void KeyedWriter::queue(const Run &run, size_t row, size_t change, const Value *operands) {
  Change &made = table->changes[change];
  queued.push_back({&made, row, made.sql.gather(run.work.context.arena, operands)});
  ++uncommitted;
}

void KeyedWriter::refuse(const Run &run, size_t row, std::string_view message) {
  if (rejectsRows())
    return run.reject(row, message);
  // An earlier row's failure comes first.
  flush(run);
  run.blame(row);
  fail("{}", message);
}

uint64_t &KeyedWriter::placeOf(uint64_t footprint) {
  touched.resize(size_t{1} << touchedBits);
  size_t at = footprint >> (64 - touchedBits);
  while (touched[at] != 0 && touched[at] != (footprint | 1))
    at = (at + 1) % touched.size();
  return touched[at];
}

bool KeyedWriter::mayBeTouched(std::optional<uint64_t> footprint) {
  return touchedAnything || (!taken.empty() && (!footprint || placeOf(*footprint) != 0));
}

void KeyedWriter::sendInOrder(const Run &run, std::span<Queued *const> part) {
  size_t done = 0;
  auto onResult = [&](size_t call, Cursor &result) {
    if (const Queued &made = *part[call]; !made.change->plan.generatedKey.empty()) {
      std::optional<int64_t> key = result.generatedKey();
      if (!key)
        fail("the server generated no value for {}", made.change->plan.generatedKey);
      *run.results(made.row) = Value::ofInteger(*key);
    }
    done = call + 1;
  };
  auto onFailure = [&](size_t call, const Error &error) {
    part[call]->hasFailed = true;
    run.reject(part[call]->row, error.message);
  };
  calls.clear();
  for (const Queued *each : part)
    calls.push_back({each->change->statement, each->parameters});
  try {
    if (calls.size() == 1 && !rejectsRows())
      connection->run(*calls[0].statement, calls[0].parameters, [&](Cursor &result) { onResult(0, result); });
    else
      connection->runEach(calls, onResult, rejectsRows() ? OnFailure(onFailure) : OnFailure());
  } catch (const Error &) {
    run.blame(part[std::min(done, part.size() - 1)]->row);
    throw;
  }
}

void KeyedWriter::sendByKind(const Run &run) {
  std::vector<const Value *> rows;
  for (Change &change : table->changes) {
    sending.clear();
    rows.clear();
    for (Queued &each : queued)
      if (each.change == &change) {
        sending.push_back(&each);
        rows.push_back(each.parameters);
      }
    if (change.joinsRows && rows.size() >= fewestToBatch)
      change.applyToAll(rows);
    else if (!rows.empty())
      sendInOrder(run, sending);
  }
}

void KeyedWriter::flush(const Run &run) {
  constexpr size_t fewestToRegroup = 16;
  if (queued.empty())
    return;
  complete(queued);
  // With an error hop, a second try would draw other values from the table's sequences.
  if (keepsOrder || rejectsRows() || queued.size() < fewestToRegroup ||
      !attempt(*connection, [&] { sendByKind(run); })) {
    sending.clear();
    for (Queued &each : queued)
      sending.push_back(&each);
    sendInOrder(run, sending);
  }
  for (const Queued &each : queued)
    if (const ChangePlan &plan = each.change->plan; !each.hasFailed) {
      run.work.count(plan.kind == ChangePlan::Kind::Insert ? Counter::Output : Counter::Updated,
                     plan.isCounted);
      applied(run, each);
    }
  queued.clear();
  keepsOrder = false;
}

size_t KeyedWriter::writeWindow(const Run &run, size_t first, size_t end) {
  run.blame(first);
  table = &tableFor(run.rows[first]);
  startWindow();
  searched.clear();
  recalled.clear();
  for (size_t row = first; row < end; ++row)
    if (row > first && &tableFor(run.rows[row]) != table) {
      end = row;
    } else if (!recalled.emplace_back(recall(run.rows[row])) && looksFor(run.rows[row])) {
      searched.push_back(run.rows[row]);
    }
  std::span<const Match> matches = table->finder->find(searched, rejectsRows());

  for (uint64_t *place : taken)
    *place = 0;
  taken.clear();
  touchedAnything = false;
  for (size_t row = first, next = 0; row < end; ++row) {
    std::optional<uint64_t> footprint = table->footprint(run.rows[row]);
    bool overlaps = mayBeTouched(footprint);
    if (overlaps && looksFor(run.rows[row]))
      return row;
    bool wasSearched = !recalled[row - first] && looksFor(run.rows[row]);
    Match match = wasSearched ? matches[next++] : Match{recalled[row - first]};
    size_t before = queued.size();
    if (match.failure.empty())
      decide(run, row, match.values, wasSearched);
    else
      refuse(run, row, match.failure);
    if (queued.size() == before)
      continue;
    keepsOrder |= overlaps;
    touchedAnything |= !footprint;
    if (footprint)
      *taken.emplace_back(&placeOf(*footprint)) = *footprint | 1;
    if (commitSize > 0 && uncommitted >= commitSize) {
      flush(run);
      commitAfter(run, row);
      rowsSinceCommit = 0;
    }
  }
  return end;
}

void KeyedWriter::write(const Run &run) {
  const size_t widest = batchingOf(connection->settings) == Batching::None ? 1 : widestWindow;
  for (size_t first = 0, end; first < run.rows.size(); first = end) {
    size_t planned = std::min(first + std::min(window, widest), run.rows.size());
    end = writeWindow(run, first, planned);
    flush(run);
    // What was searched for past an early end is wasted, so the window follows how far the last one got.
    window =
        std::min(end < planned ? (end - first) * 3 / 2 : std::max(window, (end - first) * 2), widestWindow);
  }
  // Unchanged rows bring the commit no nearer, and must not pile up while they wait for it.
  constexpr int64_t mostHeld = 1 << 17;
  rowsSinceCommit += run.rows.size();
  if (commitSize > 0 && settings["holdsRows"].flag() &&
      (uncommitted == 0 || std::cmp_greater(rowsSinceCommit, std::max(commitSize, mostHeld)))) {
    commitAfter(run, run.rows.size() - 1);
    rowsSinceCommit = 0;
  }
}

} // namespace ktrc::db
