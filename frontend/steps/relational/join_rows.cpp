// Join rows (cartesian product): every combination of a row from each input that meets a condition.
#include "frontend/lowering/values.h"
#include "frontend/steps/relational/keyed_rows.h"

#include <algorithm>

namespace ktrc::frontend {

static Rows product(Step &step, const Rows &outer, const Rows &inner) {
  auto keyed = [&](const Rows &rows) {
    return withKey(step, rows, [](StageBuilder &b) { return makeKey(b, {}); });
  };
  Rows held = keyed(inner);
  return step
      .addOperator("rows.product", Attr::dict({}), {{step.after(keyed(outer), held), 1}, {held, 1, true}},
                   {{{}, {0, 1}}})
      .front();
}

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

  Rows rows = step.inputFrom(sources.front());
  for (const Setting &source : std::span(sources).subspan(1))
    rows = product(step, rows, step.inputFrom(source));
  step.output(step.map(rows, [&](StageBuilder &b) {
    renameClashes(b);
    Setting condition = step["compare"]["condition"];
    if (condition["leftvalue"].text().empty() && condition["conditions"].all("condition").empty())
      return condition.ignore();
    b.when(evaluateCondition(b, condition), [&] { b.emitRow(); });
  }));
}
KTRC_STEP(JoinRows, lowerJoinRows);

} // namespace ktrc::frontend
