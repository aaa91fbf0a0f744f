// Sorted merge: makes one sorted stream of the sorted rows of each hop, and of each copy that feeds it.
#include "frontend/steps/relational/keyed_rows.h"

namespace ktrc::frontend {

static void lowerSortedMerge(Step &step) {
  std::vector<Rows> sources = step.separateInputs();
  if (sources.empty())
    return step["fields"].ignore();
  Layout first = sources.front().layout;
  std::vector<size_t> key;
  for (const Setting &field : step["fields"].all("field"))
    if (bool ascends = field["ascending"].flag();
        std::optional<size_t> position = findField(first, field["name"]))
      first[key.emplace_back(*position)].descending = !ascends;

  std::vector<OperatorInput> inputs;
  for (const Rows &rows : sources) {
    Rows keyed = withKey(step, rows, [&](StageBuilder &b) {
      std::vector<Field> fields;
      for (size_t position : key) {
        b.row.fields[position].meta.descending = first[position].descending;
        fields.push_back(comparedAs(b, b.row.fields[position], first[position]));
      }
      return makeKey(b, fields);
    });
    inputs.push_back({.rows = keyed, .isHeld = true});
  }
  const Layout &layout = inputs.front().rows.layout;
  step.output(
      step.addOperator("rows.interleave", Attr::dict({}), inputs, {{{layout.begin() + 1, layout.end()}}})
          .front());
}
KTRC_STEP(SortedMerge, lowerSortedMerge);

} // namespace ktrc::frontend
