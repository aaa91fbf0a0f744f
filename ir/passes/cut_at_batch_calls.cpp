#include "ir/analysis.h"
#include "ir/passes/passes.h"
#include "ir/passes/rewrite.h"
#include "runtime/engine/operator.h"

#include <algorithm>
#include <set>

namespace ktrc::ir {
namespace {

bool hasBatchForm(const Instruction &instruction) {
  return instruction.op == Op::Call && findOperatorKind(instruction.builtin->name);
}

std::set<StreamId> emittedStreams(const Block &block) {
  std::set<StreamId> streams;
  walk(block, [&](const Instruction &instruction) {
    if (instruction.op == Op::Emit)
      streams.insert(static_cast<StreamId>(instruction.index));
  });
  return streams;
}

class Cutter {
public:
  explicit Cutter(Transformation &transformation) : transformation(transformation) {}

  void run() {
    for (Node &node : std::exchange(transformation.nodes, {})) {
      while (cutOffHead(node)) {
      }
      transformation.nodes.push_back(std::move(node));
    }
  }

private:
  /// Adds the nodes up to and including the first batch call, and leaves the rest in `node`.
  bool cutOffHead(Node &node) {
    Stage &stage = node.stage;
    auto call = std::ranges::find_if(stage.body, hasBatchForm);
    if (call == stage.body.end() || !canRepeatSetup(stage))
      return false;
    Block before(stage.body.begin(), call), after(call + 1, stage.body.end());
    std::set<StreamId> early = emittedStreams(before);
    if (std::ranges::any_of(emittedStreams(after), [&](StreamId stream) { return early.contains(stream); }))
      return false;

    Node head{.step = node.step, .inputs = node.inputs, .outputs = {early.begin(), early.end()}};
    head.stage = {.parameters = stage.parameters, .setup = stage.setup, .body = std::move(before)};
    Stage tail{.parameters = {call->result}, .setup = stage.setup};
    std::vector<Ref> row = call->operands;
    handOver(head.stage, after, call->step, row, tail);
    moveAppend(tail.body, std::move(after));

    auto argumentCount = static_cast<uint32_t>(call->operands.size());
    StreamId arguments = addStream(row), results = addStream(tail.parameters);
    for (uint32_t i = 1; i < tail.parameters.size(); ++i)
      transformation.stream(results).columns[i].carriedFrom = {0, argumentCount + i - 1};
    head.outputs.push_back(arguments);
    head.stage.body.push_back(
        {.op = Op::Emit, .step = call->step, .index = indexOf(arguments), .operands = row});
    transformation.nodes.push_back(std::move(head));
    transformation.nodes.push_back({.step = call->step,
                                    .inputs = {{{arguments}, argumentCount}},
                                    .outputs = {results},
                                    .kind = spelling(*call->builtin),
                                    .settings = Attr::dict({})});

    node.inputs = {{{results}}};
    std::erase_if(node.outputs, [&](StreamId stream) { return early.contains(stream); });
    node.stage = std::move(tail);
    return true;
  }

  /// Both halves get the setup, so running it twice must be harmless.
  static bool canRepeatSetup(const Stage &stage) {
    bool harmless = orderOf(stage) == Order::Parallel && stage.finish.empty() && stage.functions.empty() &&
                    stage.sharedVariables.empty();
    walk(stage.setup, [&](const Instruction &instruction) {
      harmless &= instruction.op != Op::Call || instruction.builtin->effect <= Effect::Reads;
    });
    return harmless;
  }

  /// Sends through the row whatever the head defines and the rest uses.
  void handOver(Stage &head, const Block &rest, StepId step, std::vector<Ref> &row, Stage &tail) {
    std::set<Ref> used;
    walk(rest, [&](const Instruction &instruction) {
      used.insert(instruction.operands.begin(), instruction.operands.end());
    });
    auto send = [&](Ref value) {
      row.push_back(value);
      tail.parameters.push_back(value);
    };
    for (Ref parameter : head.parameters)
      if (used.contains(parameter))
        send(parameter);
    Block reads;
    for (const Instruction &instruction : head.body) {
      Ref result = instruction.result;
      if (!used.contains(result))
        continue;
      if (instruction.op != Op::Var) {
        send(result);
        continue;
      }
      Ref content = transformation.values.add(transformation.values.type(result));
      reads.push_back({.op = Op::Get, .step = step, .result = content, .operands = {result}});
      tail.body.push_back({.op = Op::Var, .step = step, .result = result, .operands = {content}});
      send(content);
    }
    moveAppend(head.body, std::move(reads));
  }

  StreamId addStream(const std::vector<Ref> &row) {
    std::vector<Column> columns;
    for (Ref value : row)
      columns.push_back({"", transformation.values.type(value)});
    return transformation.addStream(std::move(columns));
  }

  Transformation &transformation;
};

} // namespace

void cutAtBatchCalls(Transformation &transformation) { Cutter(transformation).run(); }

} // namespace ktrc::ir
