#include "ir/analysis.h"
#include "ir/passes/passes.h"
#include "ir/passes/rewrite.h"

#include <algorithm>

namespace ktrc::ir {
namespace {

/// Past this many instructions, LLVM's time grows faster than the stage's size, and fusing gains nothing.
constexpr size_t largestStage = 1500;

bool emitsOn(const Instruction &instruction, StreamId stream) {
  return instruction.op == Op::Emit && instruction.index == indexOf(stream);
}

size_t countEmits(const Block &block, StreamId stream) {
  size_t count = 0;
  walk(block, [&](const Instruction &instruction) { count += emitsOn(instruction, stream); });
  return count;
}

size_t sizeOf(const Stage &stage) {
  size_t size = 0;
  walk(stage.body, [&](const Instruction &) { ++size; });
  return size;
}

/// Whether a handler around the emit would come to catch the consumer's failures.
bool wouldCatch(const Stage &producer, StreamId stream, const Stage &consumer) {
  bool found = false;
  walk(producer, [&](const Instruction &handler) {
    if (handler.op == Op::Try && countEmits(handler.blocks[0], stream) > 0)
      walk(consumer.body, [&](const Instruction &instruction) {
        found |= instruction.step == handler.step && canFail(instruction);
      });
  });
  return found;
}

/// Whether the stage's finish may run several times, which no other stage's finish would survive.
bool finishesInParts(const Stage &stage) {
  bool found = false;
  walk(stage.finish, [&](const Instruction &instruction) {
    found |= instruction.builtin && instruction.builtin->name == "stage_finish_later";
  });
  return found;
}

bool canFuse(const Stage &producer, StreamId stream, const Stage &consumer) {
  // Such a stage defines no value, so it can be repeated at any number of places.
  if (onlyCounts(consumer))
    return true;
  for (const Function &function : producer.functions)
    if (countEmits(function.body, stream) > 0)
      return false;
  if (countEmits(producer.body, stream) + countEmits(producer.finish, stream) != 1)
    return false;
  if (onlyCounts(producer))
    return true;
  if (!producer.finish.empty() && !consumer.finish.empty() &&
      (finishesInParts(producer) || finishesInParts(consumer)))
    return false;
  return orderOf(producer) == orderOf(consumer) && sizeOf(producer) + sizeOf(consumer) <= largestStage &&
         !wouldCatch(producer, stream, consumer);
}

void inlineAtEmits(Block &block, StreamId stream, const Stage &consumer, bool keepEmit) {
  Block result;
  for (Instruction &instruction : block) {
    for (Block &nested : instruction.blocks)
      inlineAtEmits(nested, stream, consumer, keepEmit);
    if (emitsOn(instruction, stream)) {
      Replacements arguments;
      for (size_t i = 0; i < consumer.parameters.size(); ++i)
        arguments[consumer.parameters[i]] = instruction.operands[i];
      Block body = consumer.body;
      walkAndEdit(body, [&](Instruction &copied) { replaceOperands(copied, arguments); });
      moveAppend(result, std::move(body));
      if (!keepEmit)
        continue;
    }
    result.push_back(std::move(instruction));
  }
  block = std::move(result);
}

void fuse(Node &producer, StreamId stream, Node consumer, bool streamHasOtherReaders) {
  Stage &into = producer.stage, &from = consumer.stage;
  walkAndEdit(from, [&](Instruction &instruction) {
    if (instruction.op == Op::Invoke)
      instruction.index += static_cast<uint32_t>(into.functions.size());
  });
  editBlocks(into, [&](Block &block) { inlineAtEmits(block, stream, from, streamHasOtherReaders); });
  moveAppend(into.setup, std::move(from.setup));
  moveAppend(into.finish, std::move(from.finish));
  std::ranges::move(from.functions, std::back_inserter(into.functions));
  std::ranges::copy(from.sharedVariables, std::back_inserter(into.sharedVariables));
  into.ordered |= from.ordered;
  if (!streamHasOtherReaders)
    std::erase(producer.outputs, stream);
  std::ranges::copy(consumer.outputs, std::back_inserter(producer.outputs));
}

} // namespace

void fuseStages(Transformation &transformation) {
  std::vector<uint32_t> consumers = countConsumers(transformation);
  std::vector<size_t> producerOf(transformation.streams.size());
  std::vector<Node> fused;
  for (Node &node : transformation.nodes) {
    std::vector<StreamId> outputs = node.outputs;
    bool hasOneSource = node.isStage() && node.inputs.front().streams.size() == 1;
    StreamId stream = hasOneSource ? node.inputs.front().streams.front() : StreamId();
    size_t home = hasOneSource ? producerOf[indexOf(stream)] : 0;
    if (hasOneSource && fused[home].isStage() && canFuse(fused[home].stage, stream, node.stage)) {
      fuse(fused[home], stream, std::move(node), --consumers[indexOf(stream)] > 0);
    } else {
      home = fused.size();
      fused.push_back(std::move(node));
    }
    for (StreamId output : outputs)
      producerOf[indexOf(output)] = home;
  }
  transformation.nodes = std::move(fused);
}

} // namespace ktrc::ir
