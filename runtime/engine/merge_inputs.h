#pragma once

#include "runtime/engine/morsel.h"
#include "runtime/engine/plan.h"

namespace ktrc {

/// The rows that have reached an input port. Streams merge in the order of their rows' origins, and then in
/// the order of the streams, so the result does not depend on where batches end. Rows that come after the
/// morsel's failure are left out.
const Batch &mergeInputs(Morsel &morsel, const InputPlan &input);

} // namespace ktrc
