#include "runtime/streamsets/stage.h"

#include "runtime/engine/program.h"
#include "runtime/engine/sleep.h"
#include "runtime/time/time_zone.h"

#include <algorithm>

namespace ktrc::streamsets {

Str Stage::text(const Attr &setting) { return lasting.copy(expandSetting(setting.text(), *step.scope)); }

int64_t Stage::integer(const Attr &setting) {
  return converted(lasting, Field::ofText(text(setting)), FieldType::Long).integer;
}

std::vector<FieldPath> Stage::paths(const Attr &list) {
  std::vector<FieldPath> all;
  for (const Attr &item : list.items())
    all.push_back(path(item));
  return all;
}

void Stage::open() {
  errorPolicy = text("stageOnRecordError");
  rejectsOriginal = step.scope->document->settings["errorRecordPolicy"].text() == "ORIGINAL_RECORD";
  requiredFields = paths(settings["stageRequiredFields"]);
  for (const Attr &precondition : settings["stageRecordPreconditions"].items())
    preconditions.push_back(expression(precondition));
  prepare();
}

void Stage::emit(Work &work, const Record &record, size_t port) const {
  *work.output(port).append(0) = Value::ofObject(&record);
  work.count(Counter::Written, port >= firstLanePort);
}

void Stage::reject(Work &work, const Record &record, Str message) const {
  Arena &arena = work.context.arena;
  if (errorPolicy == "STOP_PIPELINE")
    throw Error(fmt::format("record {}: {}", record.id(arena), message), Severity::Fatal);
  work.count(Counter::Rejected);
  if (errorPolicy == "DISCARD")
    return;
  Record &failed = (rejectsOriginal && record.original ? *record.original : record).edited(arena);
  failed.errorStage = step.name;
  failed.errorMessage = arena.copy(message);
  emit(work, failed, errorPort);
}

bool Stage::attempt(Work &work, const Record &record, FunctionRef<void()> code) const {
  try {
    code();
    return true;
  } catch (const Error &error) {
    if (error.severity != Severity::Catchable)
      throw;
    reject(work, record, error.message);
    return false;
  }
}

void Stage::checkPreconditions(Arena &arena, const Record &record) const {
  for (FieldPath required : requiredFields)
    if (const Field *field = findField(record.root, required); !field || field->isNull)
      fail("CONTAINER_0050 - the required field {} is missing or null", pathText(arena, required));
  for (size_t i = 0; i < preconditions.size(); ++i)
    if (!preconditions[i].holds({arena, &record}))
      fail("CONTAINER_0051 - the precondition {} does not hold",
           settings["stageRecordPreconditions"].items()[i].text());
}

void Stage::consume(Work &work, size_t port, const Batch &rows) {
  // A batch succeeds or fails as a whole.
  if (work.morsel.failure)
    return;
  if (port == batchEndPort)
    return endBatch(work);
  Arena &arena = work.context.arena;
  auto *accepted = arena.allocateArray<const Record *>(rows.size);
  size_t count = 0;
  for (const Value &cell : std::span(rows.cells, rows.size)) {
    const Record &record = *static_cast<const Record *>(cell.object);
    if (attempt(work, record, [&] { checkPreconditions(arena, record); }))
      accepted[count++] = &record;
  }
  work.count(Counter::Read, rows.size);
  processBatch(work, {accepted, count});
}

void Stage::processBatch(Work &work, std::span<const Record *const> records) {
  for (const Record *record : records)
    attempt(work, *record, [&] { process(work, *record); });
}

bool Origin::produce(Work &work) {
  if (!recordsPerSecond)
    recordsPerSecond = static_cast<double>(integer(step.scope->document->settings["rateLimit"]));
  if (int64_t wait = static_cast<int64_t>(nextBatchMillis) - currentMillis(); wait > 0)
    sleepUnlessStopped(*step.scope, wait);
  BatchState &state = work.scratch<BatchState>() = {};
  if (!produceBatch(work))
    return false;
  if (*recordsPerSecond > 0)
    nextBatchMillis =
        static_cast<double>(currentMillis()) + 1000.0 * work.output(firstLanePort).size / *recordsPerSecond;
  *work.output(node.outputs.size() - 1).append(0) = Value::ofObject(&state);
  return true;
}

namespace {

class Commit final : public Operator {
public:
  using Operator::Operator;

  Order order() const override { return Order::Exclusive; }
  void consume(Work &work, size_t, const Batch &) override {
    const BatchState &state = batchStateOf(work);
    if (work.morsel.failure)
      return;
    if (state.commit)
      state.commit(state.resetsOffset);
    if (state.isLast)
      throw Error({}, Severity::Stop);
  }
};

} // namespace

KTRC_OPERATOR(sdc_commit, Commit);

} // namespace ktrc::streamsets
