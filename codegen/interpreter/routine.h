// Scalar IR made ready to evaluate: each value has a place, and registers are reused to stay in the cache.
#pragma once

#include "ir/dataflow.h"
#include "runtime/base/lane_call.h"

namespace ktrc::codegen {

struct Place {
  enum class Space : uint8_t { Register, Parameter, Shared, Slot, Constant };

  Space space = Space::Register;
  uint32_t index = 0;
};

struct Operation {
  ir::Op op;
  uint32_t step;
  /// As in the IR, but for a label, which is how many labels lie between it and the innermost.
  uint32_t index;
  Place result;
  std::vector<Place> operands;
  Builtin::Function *single = nullptr;
  void (*lanes)(Context &, LaneCall &) = nullptr;
  std::vector<std::vector<Operation>> blocks;
};

struct Routine {
  std::vector<Operation> body;
  uint32_t registerCount = 0;
};

struct StageRoutines {
  StageRoutines(const ir::Transformation &transformation, const ir::Stage &stage);

  Routine setup;
  Routine rows;
  Routine finish;
  std::vector<Routine> functions;
  size_t sharedCount;
  std::vector<Value> constants;
  Arena constantBytes;
};

} // namespace ktrc::codegen
