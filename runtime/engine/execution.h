// The state of one run of a transformation, which its pipelines share.
#pragma once

#include "runtime/engine/operator.h"
#include "runtime/engine/progress.h"

namespace ktrc {

class Execution {
public:
  Execution(const TransformationPlan &plan, Scope &scope);

  /// Adds the morsel's counters to the totals, writes its log lines, and acts on its failure.
  void commit(Morsel &morsel);

  /// Morsels are recycled, so that their memory stays warm. The caller guards against races.
  Morsel &takeMorsel();
  void giveBack(Morsel &morsel) { idleMorsels.push_back(&morsel); }

  const TransformationPlan &plan;
  Scope &scope;
  std::vector<StepRun> steps;
  /// By step, the nanoseconds that its nodes worked, if statistics are gathered.
  std::vector<std::atomic<int64_t>> busyTimes;
  /// The context of setups, and of whatever else happens outside a pipeline.
  Morsel setupMorsel;
  /// By node.
  std::vector<std::unique_ptr<Operator>> operators;

  uint64_t nextSequence = 0;
  /// Nothing more is to run.
  bool stopped = false;
  /// Sources are to give no more rows.
  bool sourcesStopped = false;
  Outcome outcome = Outcome::Keep;

private:
  void report(Morsel &morsel, const Morsel::Failure &failure);

  Progress progress;
  std::vector<std::unique_ptr<Morsel>> morsels;
  std::vector<Morsel *> idleMorsels;
};

} // namespace ktrc
