#include "ir/analysis.h"
#include "ir/passes/passes.h"
#include "ir/passes/rewrite.h"

#include <algorithm>
#include <unordered_set>

namespace ktrc::ir {
namespace {

using Mask = std::vector<bool>;

template <class T>
void keepOnly(std::vector<T> &items, const Mask &keep) {
  size_t position = 0;
  std::vector<T> kept;
  for (T &item : items)
    if (keep[position++])
      kept.push_back(std::move(item));
  items = std::move(kept);
}

void include(Mask &mask, const Mask &other) {
  for (size_t i = 0; i < mask.size(); ++i)
    mask[i] = mask[i] || other[i];
}

class Pruner {
public:
  explicit Pruner(Transformation &transformation)
      : transformation(transformation), consumers(countConsumers(transformation)) {
    for (const Stream &stream : transformation.streams)
      live.emplace_back(stream.columns.size());
    // An operator writes all of its results, wanted or not.
    for (const Node &node : transformation.nodes)
      for (StreamId output : node.isStage() ? std::span<const StreamId>() : node.outputs)
        for (size_t i = 0; const Column &column : transformation.stream(output).columns)
          live[indexOf(output)][i++] = !column.carriedFrom;
  }

  void run() {
    for (auto node = transformation.nodes.rbegin(); node != transformation.nodes.rend(); ++node) {
      if (node->isStage())
        trimStage(*node);
      else
        trimOperator(*node);
    }
    for (Node &node : transformation.nodes)
      dropInputColumns(node);
  }

private:
  const Mask &liveColumns(const Input &input) { return live[indexOf(input.streams.front())]; }

  void require(const Input &input, Mask needed) {
    // Merged streams must stay alike. One that has other readers too could gain columns later, so it keeps
    // all.
    for (StreamId stream : input.streams) {
      include(needed, live[indexOf(stream)]);
      if (input.streams.size() > 1 && consumers[indexOf(stream)] > 1)
        needed.assign(needed.size(), true);
    }
    for (StreamId stream : input.streams)
      live[indexOf(stream)] = needed;
  }

  void trimEmits(Block &block) {
    std::erase_if(block, [&](const Instruction &instruction) {
      return instruction.op == Op::Emit && consumers[instruction.index] == 0;
    });
    for (Instruction &instruction : block) {
      if (instruction.op == Op::Emit)
        keepOnly(instruction.operands, live[instruction.index]);
      for (Block &nested : instruction.blocks)
        trimEmits(nested);
    }
  }

  void trimStage(Node &node) {
    editBlocks(node.stage, [&](Block &block) { trimEmits(block); });
    for (StreamId output : node.outputs)
      keepOnly(transformation.stream(output).columns, live[indexOf(output)]);
    std::erase_if(node.outputs, [&](StreamId output) { return consumers[indexOf(output)] == 0; });
    removeDeadCode(node.stage);

    std::unordered_set<Ref> used;
    walk(node.stage, [&](const Instruction &instruction) {
      used.insert(instruction.operands.begin(), instruction.operands.end());
    });
    Mask needed;
    for (Ref parameter : node.stage.parameters)
      needed.push_back(used.contains(parameter));
    require(node.inputs.front(), std::move(needed));
  }

  void trimOperator(Node &node) {
    std::vector<Mask> needed;
    for (const Input &input : node.inputs)
      std::fill_n(needed.emplace_back(liveColumns(input).size()).begin(), input.operands, true);
    for (StreamId output : node.outputs) {
      std::vector<Column> &columns = transformation.stream(output).columns;
      keepOnly(columns, live[indexOf(output)]);
      for (const Column &column : columns)
        if (column.carriedFrom)
          needed[column.carriedFrom->port][column.carriedFrom->column] = true;
    }
    for (size_t port = 0; port < needed.size(); ++port)
      require(node.inputs[port], std::move(needed[port]));
  }

  void dropInputColumns(Node &node) {
    if (node.isStage())
      return keepOnly(node.stage.parameters, liveColumns(node.inputs.front()));
    for (StreamId output : node.outputs)
      for (Column &column : transformation.stream(output).columns)
        if (auto &from = column.carriedFrom) {
          const Mask &mask = liveColumns(node.inputs[from->port]);
          from->column = static_cast<uint32_t>(std::count(mask.begin(), mask.begin() + from->column, true));
        }
  }

  Transformation &transformation;
  std::vector<uint32_t> consumers;
  /// By stream, over its columns as they were before the pass.
  std::vector<Mask> live;
};

} // namespace

void pruneFields(Transformation &transformation) { Pruner(transformation).run(); }

} // namespace ktrc::ir
