// A transformation as the engine runs it: a graph of operators and stages, joined by streams.
#pragma once

#include "runtime/base/attr.h"
#include "runtime/base/value.h"

#include <memory>

namespace ktrc {

class StageCode;
struct OperatorKind;

/// When a node may work on a morsel.
enum class Order : uint8_t {
  /// At any time, beside other morsels.
  Parallel,
  /// One morsel at a time, in input order, but perhaps ahead of an earlier morsel's failure downstream.
  InOrder,
  /// Only once every earlier morsel has been committed. For effects on the outside world.
  Exclusive,
};

struct InputPlan {
  /// The streams that merge into this port. They have the same types.
  std::vector<uint32_t> streams;
  std::vector<Type> types;
  /// The stream that holds the merged rows, if there are several.
  uint32_t merged = 0;
};

/// An output column that repeats an input column.
struct CarriedColumn {
  uint32_t column;
  uint32_t inputPort;
  uint32_t inputColumn;
};

struct OutputPlan {
  uint32_t stream = 0;
  std::vector<Type> types;
  std::vector<CarriedColumn> carried;
};

struct NodePlan {
  uint32_t index = 0;
  uint32_t step = 0;
  std::vector<InputPlan> inputs;
  std::vector<OutputPlan> outputs;
  Attr settings;
  const OperatorKind *kind = nullptr;
  /// Set for a stage.
  std::shared_ptr<const StageCode> code;
};

struct StepPlan {
  std::string name;
  uint32_t copy = 0;
  uint32_t copies = 1;
  std::string partition;
};

struct TransformationPlan {
  std::vector<StepPlan> steps;
  /// The number of columns of each stream.
  std::vector<uint32_t> streamWidths;
  std::vector<NodePlan> nodes;
};

} // namespace ktrc
