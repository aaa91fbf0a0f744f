// Get rows from result.
//
// In Kettle the rows bring their own fields and masks, and what the step declares only guides the editor.
// Jobs are lowered from their start, so the rows' maker has usually been seen: it is taken to be the latest
// that has the declared fields. The run checks that.
#include "frontend/lowering/step.h"
#include "frontend/project.h"
#include "frontend/steps/job/result_fields.h"

#include <algorithm>

namespace ktrc::frontend {

static Layout declaredFields(const Step &step) {
  Layout layout;
  for (const Setting &field : step["fields"].all("field")) {
    Type type = readType(field["type"]);
    FieldMeta &meta =
        layout.emplace_back(step.newField(field["name"].text(), type == Type::Void ? Type::String : type));
    meta.length = static_cast<int>(field["length"].integer(-1));
    meta.precision = static_cast<int>(field["precision"].integer(-1));
  }
  return layout;
}

static void lowerRowsFromResult(Step &step) {
  Layout declared = declaredFields(step);
  const std::vector<Layout> &made = step.project().resultLayouts;
  auto maker = std::find_if(made.rbegin(), made.rend(), [&](const Layout &layout) {
    return std::ranges::all_of(
        declared, [&](const FieldMeta &meta) { return indexOfField(layout, meta.name).has_value(); });
  });
  const Layout &layout = maker == made.rend() ? declared : *maker;

  Attr fields = Attr::list();
  for (const FieldMeta &meta : layout)
    fields.add(
        describeResultField(meta).set("optional", !declared.empty() && !indexOfField(declared, meta.name)));
  step.output(step.source("result.read_rows", Attr::dict({{"fields", fields}}), layout));
}
KTRC_STEP(RowsFromResult, lowerRowsFromResult);

} // namespace ktrc::frontend
