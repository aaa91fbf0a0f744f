#include "runtime/engine/stage_operator.h"

#include "runtime/base/builtin.h"

namespace ktrc {

static thread_local bool finishesLater = false;

/// In a stage's finish: has it run again, for a further batch.
static void finishLater() noexcept { finishesLater = true; }
KTRC_BUILTIN(stage_finish_later, finishLater, Ordered);

StageOperator::StageOperator(const NodePlan &node, StepRun &step, Morsel &setupMorsel)
    : Operator(node, step), setupMorsel(setupMorsel),
      stageOrder(static_cast<Order>(settings["order"].integer())), hasFinish(settings["finish"].flag()),
      slots(settings["slots"].integer()) {
  for (const Attr &slot : settings["bytesInState"].items())
    keptBytes.push_back({static_cast<size_t>(slot.integer())});
  for (const Attr &slot : settings["objectSlots"].items())
    objectSlots.push_back(slot.integer());
}

StageFrame StageOperator::frameFor(Morsel &morsel, const Batch *input) {
  return {&morsel.context, slots.data(), morsel.counters.data(), &morsel.batch(0), input};
}

Heap *StageOperator::prepareHeap(Morsel &morsel) {
  if (objectSlots.empty())
    return nullptr;
  heap.collectIfDue([&](Collector &collector) {
    for (size_t slot : objectSlots)
      collector.visitRoot(slots[slot]);
  });
  heap.lendTo(morsel.context.arena);
  return &heap;
}

/// Rows may come to view the state's bytes, so each batch works on a copy of its own.
void StageOperator::withState(Morsel &morsel, FunctionRef<void()> code) {
  for (const KeptBytes &kept : keptBytes)
    if (!slots[kept.slot].isNull())
      slots[kept.slot] = Value::ofText(morsel.context.arena.copy(kept.bytes));
  HeapScope scope(morsel.context, prepareHeap(morsel));
  code();
  for (KeptBytes &kept : keptBytes)
    kept.bytes = slots[kept.slot].text();
}

void StageOperator::open() {
  withState(setupMorsel, [&] { node.code->setup(frameFor(setupMorsel, nullptr)); });
}

void StageOperator::consume(Work &work, size_t, const Batch &rows) {
  withState(work.morsel, [&] { node.code->rows(frameFor(work.morsel, &rows)); });
}

bool StageOperator::produce(Work &work) {
  if (!std::exchange(hasFinish, false))
    return false;
  work.context.origin = 0;
  withState(work.morsel, [&] { node.code->finish(frameFor(work.morsel, nullptr)); });
  hasFinish = std::exchange(finishesLater, false);
  return true;
}

} // namespace ktrc
