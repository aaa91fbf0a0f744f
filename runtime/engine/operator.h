// The interface of the dataflow nodes that are written in C++: readers, writers, sort and the like.
//
// The engine drains nodes one after another, in the plan's order, which is topological. To drain a node is
// to call `produce` until it returns false, and to push each batch through all that lies downstream, on all
// cores. So by the time that an operator is asked to produce, it has consumed all of its input.
#pragma once

#include "runtime/base/attr.h"
#include "runtime/base/registry.h"
#include "runtime/engine/morsel.h"
#include "runtime/engine/plan.h"

#include <memory>

namespace ktrc {

enum class Outcome : uint8_t {
  /// The run finished, or was stopped on purpose: publish what was written.
  Keep,
  /// The run failed: leave earlier outputs as they were.
  Discard,
};

/// An operator's view of one morsel.
class Work {
public:
  Work(Morsel &morsel, const NodePlan &node) : morsel(morsel), context(morsel.context), node(node) {}

  Batch &output(size_t port = 0) const { return morsel.batch(node.outputs[port].stream); }
  void count(Counter counter, int64_t amount = 1) const { morsel.counters[node.step][counter] += amount; }

  /// The operator's scratch space in this morsel. Morsels are recycled, and it survives that.
  template <class T>
  T &scratch() const {
    std::shared_ptr<void> &slot = morsel.scratch[node.index];
    if (!slot)
      slot = std::make_shared<T>();
    return *static_cast<T *>(slot.get());
  }

  Morsel &morsel;
  /// Set `context.origin` before work on a row that may throw or log.
  Context &context;
  const NodePlan &node;
};

class Operator {
public:
  Operator(const NodePlan &node, StepRun &step) : node(node), settings(node.settings), step(step) {}
  virtual ~Operator();

  /// The step's initialisation, before any row flows. Throwing here makes Pan exit with 3.
  virtual void open() {}

  /// How `consume` may be called.
  virtual Order order() const { return Order::InOrder; }
  /// Takes the rows, at least one, that reached an input port. They die with the morsel.
  virtual void consume(Work &work, size_t port, const Batch &rows);

  /// Fills the outputs with the next batch, or gathers what `decode` needs to. Returns false, having added
  /// no row, at the end. Calls come one at a time, and may run ahead of a failure downstream.
  virtual bool produce(Work &) { return false; }
  /// Follows `produce`, in parallel with other morsels.
  virtual void decode(Work &) {}
  /// Follows `decode`, in order. It serves what depends on earlier morsels, such as row numbers.
  virtual void settle(Work &) {}
  /// Names the place that a produced row came from, such as "in.csv, line 7".
  virtual std::string locate(Work &, uint32_t /*origin*/) const { return {}; }

  /// Follows the draining, when no row views the operator's memory any more.
  virtual void release() {}
  /// Ends the run, whether or not `open` succeeded. It may throw only when asked to keep.
  virtual void close(Outcome) {}

protected:
  /// A text setting with its variables replaced.
  std::string expanded(std::string_view key) const { return step.variables.expand(settings[key].text()); }
  /// Fills the cells of an output row that are carried over from a row of an input port.
  void carry(Value *to, size_t outputPort, const Value *from, size_t inputPort) const;

  const NodePlan &node;
  const Attr &settings;
  StepRun &step;
};

struct OperatorKind {
  /// `csv_read`, which the IR spells `csv.read`.
  std::string_view name;
  std::unique_ptr<Operator> (*create)(const NodePlan &node, StepRun &step);
};

/// Takes the IR's spelling.
const OperatorKind *findOperatorKind(std::string_view name);

} // namespace ktrc

/// Registers an operator. One that shares its name with a built-in is that built-in's batch form: it is
/// given rows that begin with the arguments, and its output begins with the result.
#define KTRC_OPERATOR(name, Class)                                                                           \
  extern "C" KTRC_TABLE_ROW(ktrc_operators, ::ktrc::OperatorKind) ktrc_operator_##name = {                   \
      #name, [](const ::ktrc::NodePlan &node, ::ktrc::StepRun &step) -> std::unique_ptr<::ktrc::Operator> {  \
        return std::make_unique<Class>(node, step);                                                          \
      }}
