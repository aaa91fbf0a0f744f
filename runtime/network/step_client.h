// What a step keeps for a whole run: its settings, and a client that reads them.
#pragma once

#include "runtime/base/builtin.h"
#include "runtime/engine/step_run.h"
#include "runtime/network/network_settings.h"

namespace ktrc {

template <class Client>
struct StepClient {
  StepClient(const StepRun &step, Attr given)
      : step(step), tree(std::move(given)), client(*step.scope, {tree, step.variables}) {}

  /// The built-in that a stage's setup calls.
  static StepClient &make(Context &context, const StepRun &step, Attr settings) {
    return context.arena.make<StepClient>(step, std::move(settings));
  }

  const StepRun &step;
  const Attr tree;
  Client client;
};

} // namespace ktrc
