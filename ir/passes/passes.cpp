#include "ir/passes/passes.h"

namespace ktrc::ir {

static constexpr Pass passes[] = {{"schedule", schedule},
                                  {"fold-constants", foldConstants},
                                  {"dissolve-structs", dissolveStructs},
                                  {"specialize-calls", specializeCalls},
                                  {"cut-at-batch-calls", cutAtBatchCalls},
                                  {"prune-fields", pruneFields},
                                  {"fuse-stages", fuseStages},
                                  {"forward-rows", forwardRows}};

std::span<const Pass> allPasses() { return passes; }

void optimize(Transformation &transformation) {
  schedule(transformation);
  foldConstants(transformation);
  dissolveStructs(transformation);
  specializeCalls(transformation);
  // A specialised call may be unable to fail, which frees it from its handler.
  foldConstants(transformation);
  // Pruning first keeps unread digests from being cut out, and unread state from holding fusion back.
  pruneFields(transformation);
  cutAtBatchCalls(transformation);
  fuseStages(transformation);
  // Fusion carries constants from one step into the next.
  foldConstants(transformation);
  pruneFields(transformation);
  forwardRows(transformation);
}

void optimize(Module &module) {
  for (Document &document : module.documents)
    optimize(document.transformation);
}

} // namespace ktrc::ir
