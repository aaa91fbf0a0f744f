// Get rows from result.
//
// In Kettle the rows bring their own fields and masks, and what the step declares only guides the editor.
// Jobs are lowered from their start, so the rows' maker has usually been seen: it is taken to be the latest
// that has the declared fields. The run checks that. If the maker is late-bound, so is this step.
#include "frontend/lowering/layout_text.h"
#include "frontend/lowering/step.h"
#include "frontend/project.h"
#include "frontend/steps/job/result_fields.h"
#include "runtime/engine/row_block.h"
#include "runtime/engine/scope.h"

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

static std::string describePreviousRows(const Scope &scope, const Variables &) {
  Attr fields = Attr::list();
  if (scope.previous && !scope.previous->rows.empty())
    for (const ResultField &field : scope.previous->rows.front().block->fields)
      if (!field.description.empty())
        fields.add(Attr::parse(field.description));
  return fields.print();
}

static Layout expectedFields(const Step &step, const Layout &declared) {
  auto serves = [&](const Layout &layout) {
    return std::ranges::all_of(
        declared, [&](const FieldMeta &meta) { return indexOfField(layout, meta.name).has_value(); });
  };
  const Project &project = step.project();
  auto maker = std::find_if(project.resultLayouts.rbegin(), project.resultLayouts.rend(),
                            [&](const std::optional<Layout> &layout) { return !layout || serves(*layout); });
  bool hasMaker = maker != project.resultLayouts.rend();
  if (!project.running && (!hasMaker || *maker) && project.lowering->usesHints) {
    project.lowering->trustsDeclaredFields = true;
    return hasMaker ? **maker : declared;
  }
  std::optional<std::string> answer =
      step.ask(step["type"], "the fields of the result rows", describePreviousRows);
  Layout actual = readLayout(Attr::parse(answer.value_or("[]")));
  return serves(actual) ? actual : declared;
}

static void lowerRowsFromResult(Step &step) {
  Layout declared = declaredFields(step), layout = expectedFields(step, declared);
  Attr fields = Attr::list();
  for (const FieldMeta &meta : layout)
    fields.add(
        describeResultField(meta).set("optional", !declared.empty() && !indexOfField(declared, meta.name)));
  step.output(step.source("result.read_rows", Attr::dict({{"fields", fields}}), layout));
}
KTRC_STEP(RowsFromResult, lowerRowsFromResult);

} // namespace ktrc::frontend
