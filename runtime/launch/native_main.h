// What the `main` of a compiled executable calls.
#pragma once

#include "runtime/engine/stage_code.h"

namespace ktrc {

struct NativeStage {
  using Function = void(const StageFrame &);

  /// Each is null if it has nothing to do.
  Function *setup;
  Function *rows;
  Function *finish;
};

} // namespace ktrc

/// `description` is the text of what ir::describe gave.
extern "C" int ktrc_native_main(int argumentCount, const char *const *arguments, const char *description,
                                const ktrc::NativeStage *const *stages);
