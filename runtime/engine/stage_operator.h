// Presents a stage to the engine as one more operator.
#pragma once

#include "runtime/base/function_ref.h"
#include "runtime/engine/operator.h"
#include "runtime/engine/stage_code.h"
#include "runtime/script/heap.h"

namespace ktrc {

class StageOperator final : public Operator {
public:
  /// `setupMorsel` lasts as long as the run, and holds what the setup makes.
  StageOperator(const NodePlan &node, StepRun &step, Morsel &setupMorsel);

  void open() override;
  Order order() const override { return stageOrder; }
  void consume(Work &work, size_t port, const Batch &rows) override;
  bool produce(Work &work) override;

private:
  StageFrame frameFor(Morsel &morsel, const Batch *input);
  Heap *prepareHeap(Morsel &morsel);
  void withState(Morsel &morsel, FunctionRef<void()> code);

  struct KeptBytes {
    size_t slot;
    std::string bytes;
  };

  Morsel &setupMorsel;
  Order stageOrder;
  bool hasFinish;
  std::vector<Value> slots;
  /// Between batches, the bytes of state variables wait here.
  std::vector<KeptBytes> keptBytes;
  /// The slots from which a script's objects may be reached in a later batch.
  std::vector<size_t> objectSlots;
  Heap heap;
};

} // namespace ktrc
