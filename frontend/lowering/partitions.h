// Hops into partitioned steps, which have a copy for each partition.
#pragma once

#include "frontend/lowering/step.h"
#include "frontend/lowering/step_graph.h"

namespace ktrc::frontend {

/// Whether rows must be dealt out anew. Between steps that are partitioned alike, they keep their partition.
bool repartitions(const StepGraph::Vertex &from, const StepGraph::Vertex &to);
/// Puts each row on the hop for the partition that its field chooses, or for all.
void sendToPartitions(Step &step, const Rows &rows, const StepGraph::Vertex &target, StepGraph::Hop &hop,
                      bool counted);

} // namespace ktrc::frontend
