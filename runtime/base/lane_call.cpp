#include "runtime/base/lane_call.h"

#include "runtime/base/registry.h"

namespace ktrc {

KTRC_DEFINE_TABLE(allLaneBuiltins, ktrc_lane_builtins, LaneBuiltin)

} // namespace ktrc
