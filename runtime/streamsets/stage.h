// What the operators of a StreamSets pipeline share. A morsel is one of the pipeline's batches.
//
// The origin, which is node 0, also sends one row for each batch on a stream of its own, even if the batch is
// empty. That row reaches the destinations after the records, and `sdc.commit` last of all.
#pragma once

#include "runtime/engine/operator.h"
#include "runtime/streamsets/expression.h"
#include "runtime/streamsets/field_path.h"
#include "runtime/streamsets/ports.h"

#include <functional>

namespace ktrc::streamsets {

struct BatchState {
  /// Set by a Pipeline Finisher.
  bool isLast = false;
  bool resetsOffset = false;
  /// Records the origin's progress, if it keeps any. The destinations first put the batch on disk.
  std::function<void(bool resetsOffset)> commit;
};

inline BatchState &batchStateOf(const Work &work) {
  return *static_cast<BatchState *>(work.morsel.scratch[0].get());
}

class Stage : public Operator {
public:
  using Operator::Operator;

  void open() final;
  Order order() const override { return Order::Parallel; }
  void consume(Work &work, size_t port, const Batch &rows) final;

  /// Sends the record on. An event and a lane are ports too.
  void emit(Work &work, const Record &record, size_t port = firstLanePort) const;
  /// Applies the stage's policy. The message starts with a code.
  void reject(Work &work, const Record &record, Str message) const;

protected:
  virtual void prepare() {}
  /// Takes the records that meet the preconditions. By default, `process` takes each.
  virtual void processBatch(Work &work, std::span<const Record *const> records);
  /// A catchable Error rejects the record.
  virtual void process(Work &, const Record &) {}
  virtual void endBatch(Work &) {}
  /// Runs the code, and rejects the record if it throws a catchable Error. Returns whether it did not.
  bool attempt(Work &work, const Record &record, FunctionRef<void()> code) const;

  // These expand the parameters in a setting. Texts and paths last as long as the stage.
  Str text(const Attr &setting);
  Str text(const char *key) { return text(settings[key]); }
  int64_t integer(const Attr &setting);
  int64_t integer(const char *key) { return integer(settings[key]); }
  bool flag(const char *key) { return text(key) == "true"; }
  FieldPath path(const Attr &setting) { return parsePath(lasting, text(setting)); }
  std::vector<FieldPath> paths(const Attr &list);
  Expression expression(const Attr &setting) const { return {setting.text(), *step.scope}; }

  Arena lasting;
  Str errorPolicy;

private:
  void checkPreconditions(Arena &arena, const Record &record) const;

  std::vector<FieldPath> requiredFields;
  std::vector<Expression> preconditions;
  bool rejectsOriginal = false;
};

class Origin : public Stage {
public:
  using Stage::Stage;

  bool produce(Work &work) final;

protected:
  /// Returns false, having emitted nothing, at the end.
  virtual bool produceBatch(Work &work) = 0;

private:
  std::optional<double> recordsPerSecond;
  /// The time before which the rate limit allows no further batch.
  double nextBatchMillis = 0;
};

} // namespace ktrc::streamsets
