// What a Step has been asked for and told so far. Shared by the files that implement Step and StageBuilder.
#pragma once

#include "frontend/lowering/step.h"
#include "frontend/lowering/step_graph.h"

#include <map>

namespace ktrc::frontend {

struct Step::State {
  /// The incoming hops that `inputFrom` has taken.
  std::vector<size_t> claimedHops;
  std::optional<Rows> input;
  std::optional<Rows> output;
  /// By outgoing hop.
  std::map<size_t, std::optional<Rows>> targeted;
  std::optional<Rows> rejected;
  bool servesErrorHop = false;

  /// Of the stage being written.
  Rows rejectedByStage;
  ir::Ref rejectionLimits = ir::Ref::None;
};

/// Adds the rows to those gathered so far, whose layout stays.
void gather(std::optional<Rows> &gathered, const Rows &rows);

/// The inputs, with their lazy conversions carried out unless these are the same in all.
std::vector<Rows> storedAlike(Step &step, std::vector<Rows> inputs);
/// Why rows of these layouts cannot be mixed, or nothing.
std::string describeMismatch(const Layout &first, const Layout &second);

} // namespace ktrc::frontend
