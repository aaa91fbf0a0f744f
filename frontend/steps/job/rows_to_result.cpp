// Copy rows to result.
#include "frontend/lowering/step.h"
#include "frontend/lowering/values.h"

namespace ktrc::frontend {

static void lowerRowsToResult(Step &step) {
  step.transform([&](StageBuilder &b) {
    Attr layout = Attr::list();
    std::vector<ir::Ref> arguments;
    for (const Field &given : b.row.fields) {
      Field field = materialize(b, given);
      layout.add(Attr::dict({{"name", field.meta.name}, {"type", typeName(field.meta.storedType())}}));
      arguments.insert(arguments.end(), {field.value, valueAs(b, field, Type::String)});
    }
    ir::Ref block = b.once([&] { return b.call("result.start_rows", {b.settings(layout)}); });
    arguments.insert(arguments.begin(), block);
    b.call("result.add_row", arguments);
    b.atFinish([&] { b.call("result.publish_rows", {b.currentStep(), block}); });
  });
}
KTRC_STEP(RowsToResult, lowerRowsToResult);

} // namespace ktrc::frontend
