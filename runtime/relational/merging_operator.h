// What the operators that walk several sorted inputs side by side share. The rows, each with its key first,
// wait in stores; `pick` chooses among them one morsel at a time, and the picks are decoded in parallel.
#pragma once

#include "runtime/relational/record_store.h"

#include <deque>

namespace ktrc {

class MergingOperator : public Operator {
public:
  Order order() const override { return Order::Parallel; }
  void consume(Work &work, size_t port, const Batch &rows) override;
  bool produce(Work &work) override;
  void decode(Work &work) override;
  void release() override;

protected:
  /// The records that the rows of one morsel are made of, and the pages that hold them.
  class Picks {
  public:
    bool isFull() const { return records.size() >= mostRecords || pages.size() >= 8 + 2 * latest.size(); }
    void addNothing() { records.emplace_back(); }
    void add(size_t port, const RecordCursor &cursor) {
      if (latest[port] != cursor.page().bytes.get()) {
        latest[port] = cursor.page().bytes.get();
        pages.push_back(cursor.page());
      }
      records.push_back(cursor.record());
    }

  private:
    friend class MergingOperator;

    std::vector<Record> records;
    size_t mostRecords = 0;
    std::vector<Page> pages;
    /// By port, the page that was added last.
    std::vector<const char *> latest;
  };

  /// With `joins`, a row is made of a record, or none, of each port. Otherwise it is one record of any port,
  /// and all ports have the same columns, which the output has but for the key.
  MergingOperator(const NodePlan &node, StepRun &step, bool joins);

  /// Called once, when the cursors stand at the inputs' first records.
  virtual void start() = 0;
  /// Adds rows until the picks are full or the inputs have ended.
  virtual void pick(Picks &picks) = 0;

  std::deque<RecordStore> stores;
  std::vector<RecordCursor> cursors;
  std::vector<RecordCodec> codecs;

private:
  size_t recordsPerRow;
};

} // namespace ktrc
