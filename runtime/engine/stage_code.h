// The contract between the engine and the code of a stage, whether generated or interpreted.
#pragma once

#include "runtime/engine/plan.h"

namespace ktrc {

struct Batch;
struct Context;
struct Counters;

/// Generated code reads these members directly.
struct StageFrame {
  Context *context;
  /// The values defined in the setup, state variables among them.
  Value *slots;
  /// By step.
  Counters *counters;
  /// By stream.
  Batch *batches;
  /// Null but in `rows`.
  const Batch *input;
};

/// Code keeps `context->step` and `context->origin` current wherever it may throw or log.
class StageCode {
public:
  virtual ~StageCode() = default;

  virtual void setup(const StageFrame &frame) const = 0;
  virtual void rows(const StageFrame &frame) const = 0;
  virtual void finish(const StageFrame &frame) const = 0;
};

} // namespace ktrc
