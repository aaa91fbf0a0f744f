#include "runtime/engine/pipeline.h"

#include "runtime/base/environment.h"
#include "runtime/engine/merge_inputs.h"
#include "runtime/engine/statistics.h"

#include <algorithm>
#include <emmintrin.h>

namespace ktrc {

/// Stands for the origin of a failure that follows all of a source's rows so far.
static constexpr uint32_t afterLastRow = UINT32_MAX;
static constexpr size_t decodeTask = 1;
static constexpr size_t firstDownstreamTask = 3;

Pipeline::Pipeline(Execution &execution, const NodePlan &source)
    : execution(execution), source(source), firstSequence(execution.nextSequence), oldest(firstSequence) {}

void Pipeline::planTasks() {
  tasks = {{Task::Kind::Produce, Order::Parallel, &source, oldest},
           {Task::Kind::Decode, Order::Parallel, &source, oldest},
           {Task::Kind::Settle, Order::InOrder, &source, oldest}};
  // Exclusive nodes, and whatever follows from them, go last, so that as much as possible runs in parallel.
  enum class Reach : uint8_t { None, Early, Late };
  std::vector<Reach> reach(execution.plan.streamWidths.size());
  std::vector<Task> late;
  for (const NodePlan &node : std::span(execution.plan.nodes).subspan(source.index)) {
    Reach reached = &node == &source ? Reach::Early : Reach::None;
    for (const InputPlan &input : node.inputs)
      for (uint32_t stream : input.streams)
        reached = std::max(reached, reach[stream]);
    if (reached != Reach::None && &node != &source) {
      Order order = execution.operators[node.index]->order();
      reached = order == Order::Exclusive ? Reach::Late : reached;
      (reached == Reach::Late ? late : tasks).push_back({Task::Kind::Consume, order, &node, oldest});
    }
    for (const OutputPlan &output : node.outputs)
      reach[output.stream] = reached;
  }
  tasks.insert(tasks.end(), late.begin(), late.end());
  tasks.push_back({Task::Kind::Commit, Order::Exclusive, &source, oldest});
}

void Pipeline::run() {
  planTasks();
  work();
  for (std::thread &helper : helpers)
    helper.join();
}

void Pipeline::work() {
  const size_t mostUnderWay = environment.threads == 1 ? 1 : environment.threads * 2;
  Lock lock(mutex);
  while (!exhausted || oldest != execution.nextSequence) {
    if (Morsel *morsel = unpark(UINT64_MAX))
      advance(*morsel, lock);
    else if (!exhausted && !producing && execution.nextSequence - oldest < mostUnderWay)
      produce(lock);
    else
      waitForChange(lock);
  }
}

void Pipeline::produce(Lock &lock) {
  Morsel &morsel = execution.takeMorsel();
  morsel.pipeline = this;
  morsel.sequence = execution.nextSequence++;
  producing = true;
  lock.unlock();

  morsel.reset();
  morsel.context.step = source.step;
  morsel.context.origin = afterLastRow;
  bool produced = false;
  try {
    if (execution.scope.isStopped())
      throw Error("stopped by a signal, or by the job", Severity::Fatal);
    Stopwatch stopwatch(execution.busyTimes[source.step]);
    Work work(morsel, source);
    produced = execution.operators[source.index]->produce(work);
  } catch (...) {
    morsel.recordCurrentException();
  }

  lock.lock();
  producing = false;
  exhausted |= !produced;
  noteFailure(morsel);
  // Threads start only once there is work for them, so small inputs cost none.
  if (!exhausted && morsel.sequence > firstSequence && helpers.size() + 1 < environment.threads)
    helpers.emplace_back([this] { work(); });
  announceChange();
  // The last morsel may hold counts, log lines, or the rows before a failure, but nothing to decode.
  morsel.task = produced ? decodeTask : firstDownstreamTask;
  advance(morsel, lock);
}

bool Pipeline::mayRun(const Morsel &morsel) const {
  const Task &task = tasks[morsel.task];
  return task.order == Order::Parallel ||
         morsel.sequence == (task.order == Order::InOrder ? task.turn : oldest);
}

Morsel *Pipeline::unpark(uint64_t olderThan) {
  auto found = std::ranges::find_if(
      parked, [&](const Morsel *morsel) { return morsel->sequence < olderThan && mayRun(*morsel); });
  if (found == parked.end())
    return nullptr;
  Morsel *morsel = *found;
  parked.erase(found);
  return morsel;
}

void Pipeline::advance(Morsel &morsel, Lock &lock) {
  for (; morsel.task < tasks.size(); ++morsel.task) {
    if (!mayRun(morsel)) {
      parked.insert(std::ranges::upper_bound(parked, morsel.sequence, {}, &Morsel::sequence), &morsel);
      return;
    }
    Task &task = tasks[morsel.task];
    lock.unlock();
    perform(task, morsel);
    lock.lock();
    noteFailure(morsel);
    if (task.order == Order::InOrder) {
      ++task.turn;
      if (!parked.empty())
        announceChange();
    }
  }
  ++oldest;
  execution.giveBack(morsel);
  announceChange();
}

void Pipeline::noteFailure(const Morsel &morsel) {
  if (morsel.failure) {
    exhausted = true;
    firstDropped = std::min(firstDropped.load(), morsel.sequence + 1);
  }
}

void Pipeline::perform(const Task &task, Morsel &morsel) {
  if (morsel.sequence >= firstDropped)
    return;
  if (task.kind == Task::Kind::Commit)
    return execution.commit(morsel);
  Operator &target = *execution.operators[task.node->index];
  Stopwatch stopwatch(execution.busyTimes[task.node->step]);
  Work work(morsel, *task.node);
  morsel.context.step = task.node->step;
  morsel.context.origin = afterLastRow;
  try {
    if (task.kind == Task::Kind::Decode)
      return target.decode(work);
    if (task.kind == Task::Kind::Settle)
      return target.settle(work);
    for (size_t port = 0; port < task.node->inputs.size(); ++port)
      if (const Batch &rows = mergeInputs(morsel, task.node->inputs[port]); rows.size > 0)
        target.consume(work, port, rows);
  } catch (...) {
    morsel.recordCurrentException();
  }
}

std::string Pipeline::locate(Morsel &morsel, uint32_t origin) const {
  Work work(morsel, source);
  return origin == afterLastRow ? std::string() : execution.operators[source.index]->locate(work, origin);
}

uint64_t Pipeline::oldestUnderWay() {
  Lock lock(mutex);
  return oldest;
}

void Pipeline::flush(Morsel &morsel) {
  // Once this morsel is the oldest, every task is free for it. Helping older ones along rules out deadlock.
  Lock lock(mutex);
  while (oldest != morsel.sequence) {
    if (Morsel *older = unpark(morsel.sequence))
      advance(*older, lock);
    else
      waitForChange(lock);
  }
  Morsel &part = execution.takeMorsel();
  lock.unlock();

  part.reset();
  part.pipeline = this;
  part.sequence = morsel.sequence;
  part.context.chunk = morsel.context.chunk;
  part.logLines.swap(morsel.logLines);
  part.counters.swap(morsel.counters);
  const NodePlan &node = *tasks[morsel.task].node;
  for (const OutputPlan &output : node.outputs)
    part.batch(output.stream).share(morsel.batch(output.stream));
  // The source's scratch space says where rows came from.
  part.scratch[source.index].swap(morsel.scratch[source.index]);
  bool failed = false;
  for (part.task = std::max<size_t>(morsel.task + 1, firstDownstreamTask); part.task < tasks.size();
       ++part.task) {
    failed |= part.failure.has_value();
    perform(tasks[part.task], part);
  }
  part.scratch[source.index].swap(morsel.scratch[source.index]);
  for (const OutputPlan &output : node.outputs)
    morsel.batch(output.stream).clear();

  lock.lock();
  execution.giveBack(part);
  if (failed) {
    exhausted = true;
    firstDropped = morsel.sequence;
  }
  if (morsel.sequence >= firstDropped)
    throw Error("", Severity::Stop);
  if (execution.scope.isStopped())
    throw Error("stopped by a signal, or by the job", Severity::Fatal);
}

void Pipeline::waitForChange(Lock &lock) {
  // Most waits end within the time of one read, which is less than it takes to sleep and be woken.
  uint64_t seen = changeCount;
  lock.unlock();
  for (int spins = 0; spins < 4000 && changeCount.load(std::memory_order_relaxed) == seen; ++spins)
    _mm_pause();
  lock.lock();
  changed.wait(lock, [&] { return changeCount != seen; });
}

void Pipeline::announceChange() {
  ++changeCount;
  changed.notify_all();
}

} // namespace ktrc
