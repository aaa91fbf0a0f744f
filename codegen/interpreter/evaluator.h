// Evaluates routines on a group of rows at once. Each row has a lane, and a bit mask tells which lanes are at
// the current operation: a branch splits the mask, and `break`, `return` or a failure moves a lane aside
// until control gets to where it is going.
#pragma once

#include "codegen/interpreter/routine.h"
#include "runtime/base/error.h"
#include "runtime/engine/stage_code.h"

namespace ktrc::codegen {

class Evaluator {
public:
  static constexpr size_t mostLanes = 64;

  /// With one lane, it does just what native code does. With more, the stage must be parallel.
  Evaluator(const StageRoutines &routines, const Routine &routine, const StageFrame &frame, size_t laneCount);

  /// Runs the routine for one row, or for none if it has no parameters.
  void runRow(const Value *row, uint32_t origin);
  /// Runs it for several rows. If that cannot give the results of running them one by one, because a row
  /// fails, logs or multiplies too much, it leaves no trace and returns false.
  bool tryRows(const Batch &input, size_t first, size_t count);

private:
  using Lanes = uint64_t;
  using Block = std::vector<Operation>;

  struct Label {
    Label *outer;
    Lanes arrived = 0;
  };
  struct Handler {
    Handler *outer;
    uint32_t step;
    LaneValues errors;
    Lanes failed = 0;
  };
  struct Activation {
    Value *registers;
    /// Parameter `i` of a lane is `parameters[lane * parameterCount + i]`.
    Value *parameters;
    size_t parameterCount;
    LaneValues results;
    Label *label = nullptr;
    Lanes returned = 0;
  };
  /// The lane of each row that the current group has emitted on a stream.
  struct Emitted {
    uint32_t stream;
    uint32_t sizeBefore;
    std::vector<uint8_t> lanes;
  };
  struct Abandoned {};

  LaneValues at(Place place) const;
  /// Each returns the lanes that go on to what follows.
  Lanes run(const Block &block, Lanes lanes);
  Lanes run(const Operation &operation, Lanes lanes);
  Lanes call(const Operation &operation, Lanes lanes);
  Lanes invoke(const Operation &operation, Lanes lanes);
  Lanes attempt(const Operation &operation, Lanes lanes);
  Lanes labelled(const Operation &operation, Lanes lanes);
  void callEach(const Operation &operation, LaneCall &call);
  void emit(const Operation &operation, Lanes lanes);
  void gatherOperands(const Operation &operation);
  void restoreRowOrder(Emitted &emitted);

  const StageRoutines &routines;
  const Routine &routine;
  const StageFrame &frame;
  const size_t laneCount;
  std::vector<Value> registers;
  std::vector<Value> shared;
  const uint32_t *origins = nullptr;
  Activation *activation = nullptr;
  Handler *handler = nullptr;
  std::vector<LaneValues> operands;
  std::vector<Value> arguments;
  std::vector<Emitted> emitted;
  /// What the current group has added to counters.
  std::vector<std::pair<int64_t *, int>> counted;
};

} // namespace ktrc::codegen
