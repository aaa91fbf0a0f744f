// The base of operators that look for each row in a table, and then decide how to change it.
//
// The outcome is that of doing so row by row, but a window of rows is searched for at once, and changes are
// queued. The window ends early at a row whose search a queued change may have made stale. If no two queued
// rows touch the same rows, each kind of change is one statement; otherwise, or if that fails, they are sent
// in their order.
#pragma once

#include "runtime/database/database_operator.h"
#include "runtime/database/keyed/keyed_table.h"

namespace ktrc::db {

class KeyedWriter : public RowWriter {
public:
  KeyedWriter(const NodePlan &node, StepRun &step) : RowWriter(node, step) { countsOwnWrites = true; }

protected:
  struct Queued {
    Change *change;
    size_t row;
    Value *parameters;
    bool hasFailed = false;
  };

  void write(const Run &run) override;

  virtual KeyedTable &tableFor(const Value *operands) = 0;
  virtual void startWindow() {}
  /// Whether the decision depends on what the table holds.
  virtual bool looksFor(const Value * /*operands*/) { return true; }
  /// What a search would find, if a cache knows. It must last until the next window starts.
  virtual const Value *recall(const Value * /*operands*/) { return nullptr; }
  /// `found` is null unless the row was looked for, and searched for or recalled.
  virtual void decide(const Run &run, size_t row, const Value *found, bool wasSearched) = 0;
  /// These come before and after the queue is sent.
  virtual void complete(std::span<Queued>) {}
  virtual void applied(const Run &, const Queued &) {}

  /// A plan with the table, the key and the types of the operands.
  TablePlan startPlan() const;
  /// Takes the position of a change in the table's plan.
  void queue(const Run &run, size_t row, size_t change, const Value *operands);
  /// Sends the row to the error hop, or else fails.
  void refuse(const Run &run, size_t row, std::string_view message);

  /// That of the row being decided.
  KeyedTable *table = nullptr;

private:
  /// Returns the row at which the window ended.
  size_t writeWindow(const Run &run, size_t first, size_t end);
  bool mayBeTouched(std::optional<uint64_t> footprint);
  /// Where the footprint is, or belongs, in `touched`.
  uint64_t &placeOf(uint64_t footprint);
  void flush(const Run &run);
  void sendByKind(const Run &run);
  void sendInOrder(const Run &run, std::span<Queued *const> part);

  size_t window = 64, rowsSinceCommit = 0;
  std::vector<const Value *> searched, recalled;
  std::vector<Queued> queued;
  std::vector<Queued *> sending;
  std::vector<Call> calls;
  bool keepsOrder = false;

  /// A hash set of the footprints of the window's changes, and the places that they take in it.
  std::vector<uint64_t> touched;
  std::vector<uint64_t *> taken;
  bool touchedAnything = false;
};

} // namespace ktrc::db
