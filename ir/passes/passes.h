// The passes over a transformation. Each is a function, and `optimize` runs them in order.
#pragma once

#include "ir/module.h"

namespace ktrc::ir {

/// Orders the nodes so that an input marked `after` gets its rows late enough, and removes the marks. Where
/// no order will do, as when one source feeds both sides, the rows wait in a buffer. The engine and the other
/// passes know nothing of the marks, so this pass always runs, and first.
void schedule(Transformation &transformation);

/// Computes pure calls on constants, and resolves the branches, variables and handlers that this settles.
/// A call that would fail is left to fail when, and if, a row reaches it.
void foldConstants(Transformation &transformation);

/// Replaces each struct that does not escape, such as a script's StringBuffer, by a variable for each field.
void dissolveStructs(Transformation &transformation);

/// Does once the work that depends on constants alone. A call that makes an immutable object, such as a
/// compiled regex, moves to the setup, though it still fails where it stood. And `X.named("SHA-1", ...)`
/// becomes `X.sha1(...)` if there is such a built-in.
void specializeCalls(Transformation &transformation);

/// Cuts a stage in two around a built-in that has a batch form, such as MD5 over many rows at once.
/// Run it before fusion, while such calls still stand at the top of their step's body.
void cutAtBatchCalls(Transformation &transformation);

/// Removes the columns that nothing downstream reads, and the code that computed them.
///
/// Kettle carries each field through every step until one drops it, so rows are far wider than needed.
/// A computation that can fail stays even when unread: it may stop the run or reject the row.
void pruneFields(Transformation &transformation);

/// Moves each stage to the place where its producer emits, so that rows stay in registers.
/// A stage that must see rows in order is kept apart from parallel ones, which it would hold back.
void fuseStages(Transformation &transformation);

/// Replaces each stage that only counts rows and passes them on by an operator that copies nothing.
void forwardRows(Transformation &transformation);

struct Pass {
  std::string_view name;
  void (*run)(Transformation &);
};

std::span<const Pass> allPasses();
void optimize(Transformation &transformation);
void optimize(Module &module);

} // namespace ktrc::ir
