// Merge rows (diff): flags the rows of two sorted streams as identical, changed, new or deleted.
#include "frontend/lowering/step_state.h"
#include "frontend/lowering/values.h"
#include "frontend/steps/relational/keyed_rows.h"
#include "frontend/steps/rows/row_state.h"

#include <fmt/core.h>

namespace ktrc::frontend {

using ir::Ref;

static Ref prefersReference(StageBuilder &b) {
  return b.once([&] {
    Ref name = b.string("KETTLE_COMPATIBILITY_MERGE_ROWS_USE_REFERENCE_STREAM_WHEN_IDENTICAL");
    Ref isOff =
        b.call("string.equal_ignoring_case", {b.call("convert.system_property", {name}), b.string("N")});
    return b.call("boolean.not", {isOff});
  });
}

/// The row holds each side's fields, after a Boolean that is null if that side has no row.
static void flagRow(StageBuilder &b, const Layout &layout) {
  std::span<const Field> all = b.input.fields;
  Ref hasOld = all[0].value, hasNew = all[layout.size() + 1].value;
  std::span<const Field> before = all.subspan(1, layout.size()), after = all.last(layout.size());
  auto select = [&](Ref condition, Ref then, Ref otherwise) {
    return b.call("value.select", {condition, then, otherwise});
  };

  Ref isSame = b.call("boolean.and", {hasOld, hasNew});
  for (const Setting &value : b.step["values"].all("value"))
    if (std::optional<size_t> position = findField(layout, value))
      isSame = b.both(isSame, [&] {
        const Field &old = before[*position];
        if (!old.meta.collatorStrength)
          return equalFields(b, old, after[*position]);
        return b.call("key.equal",
                      {makeKey(b, {old}), makeKey(b, {comparedAs(b, after[*position], old.meta)})});
      });
  Ref takesNew = select(b.call("boolean.and", {isSame, prefersReference(b)}), b.boolean(false), hasNew);

  b.row.fields.clear();
  for (size_t i = 0; i < layout.size(); ++i)
    b.row.fields.push_back({before[i].meta, select(takesNew, after[i].value, before[i].value)});
  Ref ofBoth = select(isSame, b.string("identical"), b.string("changed"));
  addNamedField(b, b.row, b.step["flag_field"],
                select(hasOld, select(hasNew, ofBoth, b.string("deleted")), b.string("new")));
}

static void lowerMergeRows(Step &step) {
  std::vector<Rows> sides =
      storedAlike(step, {step.inputFrom(step["reference"]), step.inputFrom(step["compare"])});
  const Rows &reference = sides[0], &compared = sides[1];
  if (std::string mismatch = describeMismatch(reference.layout, compared.layout); !mismatch.empty()) {
    step.settings().ignore({"keys", "values", "flag_field"});
    return step["compare"].error("layout-mismatch",
                                 fmt::format("compares the rows of `{}` and `{}`, but {}",
                                             step["reference"].text(), step["compare"].text(), mismatch));
  }
  std::vector<size_t> key;
  for (const Setting &name : step["keys"].all("key"))
    if (std::optional<size_t> position = findField(reference.layout, name))
      key.push_back(*position);

  auto keyed = [&](const Rows &rows) {
    return withKey(step, rows, [&](StageBuilder &b) {
      std::vector<Field> fields;
      for (size_t position : key)
        fields.push_back(comparedAs(b, b.row.fields[position], reference.layout[position]));
      b.row.fields.insert(b.row.fields.begin(), unnamed(b, b.boolean(true)));
      return makeKey(b, fields);
    });
  };
  Rows pairs =
      mergeJoin(step, {keyed(reference), keyed(compared)},
                Attr::dict({{"keeps", Attr::list({true, true})},
                            {"one_to_one", true},
                            {"names", Attr::list({step["reference"].text(), step["compare"].text()})}}));
  step.output(step.map(pairs, [&](StageBuilder &b) { flagRow(b, reference.layout); }));
}
KTRC_STEP(MergeRows, lowerMergeRows);

} // namespace ktrc::frontend
