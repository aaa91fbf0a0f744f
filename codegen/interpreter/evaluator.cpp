#include "codegen/interpreter/evaluator.h"

#include "runtime/engine/morsel.h"
#include "runtime/engine/stage_support.h"

#include <algorithm>
#include <numeric>

namespace ktrc::codegen {

using ir::Op;

template <class Visit>
static void forEachLane(uint64_t lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1)
    visit(static_cast<size_t>(std::countr_zero(lanes)));
}

/// Field by field, as built-ins write them: a wider load would have to wait for those stores to retire.
static void assign(Value &to, const Value &from) {
  to.integer = from.integer;
  to.size = static_cast<const volatile uint32_t &>(from.size);
  to.tag = from.tag;
}

static void copy(LaneValues from, LaneValues to, uint64_t lanes) {
  forEachLane(lanes, [&](size_t lane) { assign(to[lane], from[lane]); });
}

Evaluator::Evaluator(const StageRoutines &routines, const Routine &routine, const StageFrame &frame,
                     size_t laneCount)
    : routines(routines), routine(routine), frame(frame), laneCount(laneCount),
      registers(routine.registerCount * laneCount), shared(routines.sharedCount * laneCount) {}

LaneValues Evaluator::at(Place place) const {
  switch (place.space) {
  case Place::Space::Register:
    return {activation->registers + place.index * laneCount, 1};
  case Place::Space::Parameter:
    return {activation->parameters + place.index, activation->parameterCount};
  case Place::Space::Shared:
    return {const_cast<Value *>(&shared[place.index * laneCount]), 1};
  case Place::Space::Slot:
    return {frame.slots + place.index, 0};
  case Place::Space::Constant:
    break;
  }
  return {const_cast<Value *>(&routines.constants[place.index]), 0};
}

void Evaluator::runRow(const Value *row, uint32_t origin) {
  Activation outermost{registers.data(), const_cast<Value *>(row)};
  activation = &outermost;
  origins = &origin;
  frame.context->origin = origin;
  run(routine.body, 1);
}

bool Evaluator::tryRows(const Batch &input, size_t first, size_t count) {
  Activation outermost{registers.data(), input.row(first), input.width};
  activation = &outermost;
  handler = nullptr;
  origins = input.origins + first;
  counted.clear();
  for (Emitted &stream : emitted) {
    stream.sizeBefore = frame.batches[stream.stream].size;
    stream.lanes.clear();
  }
  std::vector<Morsel::LogLine> &log = frame.context->morsel->logLines;
  size_t logSize = log.size();
  try {
    run(routine.body, ~Lanes{0} >> (mostLanes - count));
    if (log.size() != logSize)
      throw Abandoned();
  } catch (...) {
    log.erase(log.begin() + static_cast<ptrdiff_t>(logSize), log.end());
    for (auto [counter, amount] : counted)
      *counter -= amount;
    for (const Emitted &stream : emitted)
      frame.batches[stream.stream].size = stream.sizeBefore;
    return false;
  }
  for (Emitted &stream : emitted)
    restoreRowOrder(stream);
  return true;
}

void Evaluator::restoreRowOrder(Emitted &stream) {
  if (std::ranges::is_sorted(stream.lanes))
    return;
  Batch &batch = frame.batches[stream.stream];
  std::array<uint32_t, mostLanes> next = {};
  for (uint8_t lane : stream.lanes)
    ++next[lane];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), stream.sizeBefore);
  arguments.assign(batch.row(stream.sizeBefore), batch.row(batch.size));
  for (const Value *row = arguments.data(); uint8_t lane : stream.lanes) {
    batch.origins[next[lane]] = origins[lane];
    std::copy_n(std::exchange(row, row + batch.width), batch.width, batch.row(next[lane]++));
  }
}

Evaluator::Lanes Evaluator::run(const Block &block, Lanes lanes) {
  for (auto operation = block.begin(); operation != block.end() && lanes != 0; ++operation)
    lanes = run(*operation, lanes);
  return lanes;
}

Evaluator::Lanes Evaluator::run(const Operation &operation, Lanes lanes) {
  switch (operation.op) {
  case Op::Call:
    return call(operation, lanes);
  case Op::Var:
  case Op::Get:
    copy(at(operation.operands[0]), at(operation.result), lanes);
    return lanes;
  case Op::Set:
    copy(at(operation.operands[1]), at(operation.operands[0]), lanes);
    return lanes;
  case Op::If: {
    LaneValues condition = at(operation.operands[0]);
    Lanes taken = 0;
    forEachLane(lanes, [&](size_t lane) {
      taken |= (Lanes{!condition[lane].isNull()} & Lanes{condition[lane].integer != 0}) << lane;
    });
    Lanes afterThen = run(operation.blocks[0], taken);
    return afterThen | run(operation.blocks[1], lanes & ~taken);
  }
  case Op::Block:
  case Op::Loop:
    return labelled(operation, lanes);
  case Op::Break: {
    Label *label = activation->label;
    for (uint32_t i = 0; i < operation.index; ++i)
      label = label->outer;
    label->arrived |= lanes;
    return 0;
  }
  case Op::Try:
    return attempt(operation, lanes);
  case Op::Invoke:
    return invoke(operation, lanes);
  case Op::Return:
    if (!operation.operands.empty())
      copy(at(operation.operands[0]), activation->results, lanes);
    activation->returned |= lanes;
    return 0;
  case Op::Emit:
    emit(operation, lanes);
    return lanes;
  case Op::Count:
    break;
  }
  int64_t &counter = frame.counters[operation.step].values[operation.index];
  counter += std::popcount(lanes);
  if (laneCount > 1)
    counted.emplace_back(&counter, std::popcount(lanes));
  return lanes;
}

void Evaluator::gatherOperands(const Operation &operation) {
  if (operands.size() < operation.operands.size())
    operands.resize(operation.operands.size());
  for (size_t i = 0; Place place : operation.operands)
    operands[i++] = at(place);
}

void Evaluator::callEach(const Operation &operation, LaneCall &call) {
  size_t count = operation.operands.size();
  if (arguments.size() < count)
    arguments.resize(count);
  for (; call.lanes != 0; call.lanes &= call.lanes - 1) {
    int lane = std::countr_zero(call.lanes);
    for (size_t i = 0; i < count; ++i)
      assign(arguments[i], call.arguments[i][lane]);
    frame.context->origin = origins[lane];
    operation.single(*frame.context, arguments.data(), static_cast<uint32_t>(count), call.results[lane]);
  }
}

Evaluator::Lanes Evaluator::call(const Operation &operation, Lanes lanes) {
  gatherOperands(operation);
  frame.context->step = operation.step;
  LaneCall call{operands.data(), at(operation.result), origins, lanes};
  while (true) {
    try {
      if (operation.lanes)
        operation.lanes(*frame.context, call);
      else
        callEach(operation, call);
      return lanes;
    } catch (Error &error) {
      Handler *catcher = handler;
      while (catcher && catcher->step != operation.step)
        catcher = catcher->outer;
      if (!catcher || error.severity != Severity::Catchable)
        throw;
      int lane = std::countr_zero(call.lanes);
      catcher->errors[lane] = Value::ofObject(&frame.context->arena.make<Error>(std::move(error)));
      catcher->failed |= Lanes{1} << lane;
      lanes &= ~(Lanes{1} << lane);
      call.lanes &= call.lanes - 1;
    }
  }
}

Evaluator::Lanes Evaluator::attempt(const Operation &operation, Lanes lanes) {
  Handler own{handler, operation.step, at(operation.result)};
  handler = &own;
  Lanes succeeded = run(operation.blocks[0], lanes);
  handler = own.outer;
  return succeeded | run(operation.blocks[1], own.failed);
}

Evaluator::Lanes Evaluator::labelled(const Operation &operation, Lanes lanes) {
  Label own{activation->label};
  activation->label = &own;
  do
    lanes = run(operation.blocks[0], lanes);
  while (operation.op == Op::Loop && lanes != 0);
  activation->label = own.outer;
  return lanes | own.arrived;
}

Evaluator::Lanes Evaluator::invoke(const Operation &operation, Lanes lanes) {
  const Routine &callee = routines.functions[operation.index];
  size_t count = operation.operands.size();
  std::vector<Value> storage((count + callee.registerCount) * laneCount);
  Activation inner{storage.data() + count * laneCount, storage.data(), count, at(operation.result)};
  for (size_t i = 0; i < count; ++i)
    copy(at(operation.operands[i]), {&storage[i], count}, lanes);
  Activation *outer = std::exchange(activation, &inner);
  Lanes fellThrough = run(callee.body, lanes);
  activation = outer;
  forEachLane(fellThrough, [&](size_t lane) { inner.results[lane] = {}; });
  return fellThrough | inner.returned;
}

void Evaluator::emit(const Operation &operation, Lanes lanes) {
  Batch &batch = frame.batches[operation.index];
  if (laneCount == 1) {
    if (batch.size == batch.capacity)
      ktrc_stage_make_room(*frame.context, batch);
  } else {
    if (isOverfull(batch) && batch.capacity - batch.size < mostLanes)
      throw Abandoned();
    auto stream = std::ranges::find(emitted, operation.index, &Emitted::stream);
    if (stream == emitted.end())
      stream = emitted.insert(stream, {operation.index, batch.size});
    forEachLane(lanes, [&](size_t lane) { stream->lanes.push_back(static_cast<uint8_t>(lane)); });
  }
  gatherOperands(operation);
  forEachLane(lanes, [&](size_t lane) {
    Value *row = batch.append(origins[lane]);
    for (size_t i = 0; i < batch.width; ++i)
      assign(row[i], operands[i][lane]);
  });
}

} // namespace ktrc::codegen
