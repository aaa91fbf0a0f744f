// Drains one node: pushes its morsels through everything downstream, on all cores.
//
// A morsel passes through a fixed list of tasks. Where a task wants morsels in order and it is not yet this
// one's turn, the morsel is parked and its worker takes other work, so no core waits for another. The number
// of morsels under way is bounded, which bounds memory.
#pragma once

#include "runtime/engine/execution.h"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace ktrc {

class Pipeline {
public:
  Pipeline(Execution &execution, const NodePlan &source);

  void run();

  std::string locate(Morsel &morsel, uint32_t origin) const;
  /// The sequence number of the oldest morsel that is not yet committed.
  uint64_t oldestUnderWay();
  /// See Morsel::flush.
  void flush(Morsel &morsel);

private:
  using Lock = std::unique_lock<std::mutex>;

  struct Task {
    enum class Kind : uint8_t { Produce, Decode, Settle, Consume, Commit };

    Kind kind;
    Order order;
    const NodePlan *node;
    /// For a task in order, the sequence number of the morsel that it takes next.
    uint64_t turn;
  };

  void planTasks();
  void work();
  void produce(Lock &lock);
  /// Runs the morsel's tasks until it is done or must be parked.
  void advance(Morsel &morsel, Lock &lock);
  bool mayRun(const Morsel &morsel) const;
  Morsel *unpark(uint64_t olderThan);
  void perform(const Task &task, Morsel &morsel);
  void noteFailure(const Morsel &morsel);
  void waitForChange(Lock &lock);
  void announceChange();

  Execution &execution;
  const NodePlan &source;
  std::vector<Task> tasks;

  std::mutex mutex;
  std::condition_variable changed;
  std::atomic<uint64_t> changeCount = 0;
  std::vector<std::thread> helpers;
  std::vector<Morsel *> parked;
  const uint64_t firstSequence;
  /// The sequence number of the oldest morsel that is not yet committed.
  uint64_t oldest;
  /// Morsels from this one on come after a failure, and are dropped.
  std::atomic<uint64_t> firstDropped = UINT64_MAX;
  bool producing = false;
  bool exhausted = false;
};

} // namespace ktrc
