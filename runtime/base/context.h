// What a built-in may use while it works on a batch. One thread has it at a time.
#pragma once

#include "runtime/base/arena.h"

namespace ktrc {

class Heap;
class Morsel;

struct Context {
  /// The step whose code is running, for blame when it throws.
  uint32_t step = 0;
  /// The position, within its batch, of the source row that the current row descends from.
  uint32_t origin = 0;
  /// Lives as long as the batch; in a stage's setup, as long as the run.
  Arena arena;
  /// Holds output lines only, so that they lie end to end and are written in one piece.
  Arena lines;
  /// The input chunk that the batch's records point into.
  const char *chunk = nullptr;
  /// Null while the compiler folds constants.
  Morsel *morsel = nullptr;
  /// Where a script's objects go if they may outlive the batch. Null where they go into `arena`.
  Heap *heap = nullptr;
};

} // namespace ktrc
