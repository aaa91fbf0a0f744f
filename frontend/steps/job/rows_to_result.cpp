// Copy rows to result.
#include "frontend/lowering/step.h"
#include "frontend/project.h"
#include "frontend/steps/job/result_fields.h"

namespace ktrc::frontend {

static void lowerRowsToResult(Step &step) {
  step.transform([&](StageBuilder &b) {
    Attr layout = Attr::list();
    Layout &made = step.project().resultLayouts.emplace_back();
    std::vector<ir::Ref> arguments;
    for (const Field &given : b.row.fields) {
      Field field = materialize(b, given);
      arguments.insert(arguments.end(), {field.value, valueAs(b, field, Type::String)});
      // Such a length depends on this transformation's variables.
      field.meta.lengthAtRunTime = nullptr;
      layout.add(describeResultField(made.emplace_back(field.meta)));
    }
    ir::Ref block = b.once([&] { return b.call("result.start_rows", {b.settings(layout)}); });
    arguments.insert(arguments.begin(), block);
    b.call("result.add_row", arguments);
    b.atFinish([&] { b.call("result.publish_rows", {b.currentStep(), block}); });
  });
}
KTRC_STEP(RowsToResult, lowerRowsToResult);

} // namespace ktrc::frontend
