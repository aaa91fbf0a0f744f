// Join rows (cartesian product): a merge join in which all rows have the same key, and then a filter.
#include "frontend/lowering/values.h"
#include "frontend/steps/relational/keyed_rows.h"

#include <algorithm>

namespace ktrc::frontend {

static void lowerJoinRows(Step &step) {
  step.settings().ignore({"directory", "prefix", "cache_size", "main"});
  std::vector<Setting> sources, hops = step.document()["order"].all("hop");
  for (const std::string &name : step.sourceNames())
    sources.push_back((*std::ranges::find_if(
        hops, [&](const Setting &hop) { return sameName(hop["from"].text(), name); }))["from"]);
  if (sources.empty())
    return step.settings().ignore({"compare"});
  // The main step changes places with the first.
  auto main = std::ranges::find_if(
      sources, [&](const Setting &source) { return sameName(source.text(), step["main"].text()); });
  if (main != sources.end())
    std::iter_swap(main, sources.begin());

  std::vector<Rows> keyed;
  for (const Setting &source : sources)
    keyed.push_back(withKey(step, step.inputFrom(source), [](StageBuilder &b) { return makeKey(b, {}); }));
  step.output(step.map(mergeJoin(step, keyed, Attr::dict({})), [&](StageBuilder &b) {
    renameClashes(b);
    Setting condition = step["compare"]["condition"];
    if (condition["leftvalue"].text().empty() && condition["conditions"].all("condition").empty())
      return condition.ignore();
    b.when(evaluateCondition(b, condition), [&] { b.emitRow(); });
  }));
}
KTRC_STEP(JoinRows, lowerJoinRows);

} // namespace ktrc::frontend
