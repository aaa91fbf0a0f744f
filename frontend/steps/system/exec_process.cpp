// Execute a process. No shell reads the command or its arguments.
#include "frontend/lowering/step.h"
#include "frontend/lowering/values.h"

namespace ktrc::frontend {

static void lowerExecProcess(Step &step) {
  bool hasArguments = step["argumentsInFields"].flag();
  step["argumentFields"].ignore();
  step.transform("ExecProcess001", [&](StageBuilder &b) {
    std::vector<ir::Ref> arguments = {b.currentStep(), b.expanded(step["outputlinedelimiter"].text()),
                                      b.boolean(step["failwhennotsuccess"].flag()), b.boolean(!hasArguments),
                                      valueAs(b, b.field(step["processfield"]), Type::String)};
    if (hasArguments)
      for (const Setting &argument : step["argumentFields"].all("argumentField"))
        arguments.push_back(valueAs(b, b.field(argument["argumentFieldName"]), Type::String));
    ir::Ref outcome = b.call("process.run", arguments);

    auto add = [&](std::string_view tag, std::string_view builtin) {
      ir::Ref value = b.call(builtin, {outcome});
      FieldMeta meta = step.newField(step.resolved(step[tag]), b.typeOf(value));
      meta.length = meta.type == Type::String ? 100 : 10;
      meta.precision = meta.type == Type::String ? -1 : 0;
      if (!meta.name.empty())
        b.row.add(meta, value);
    };
    add("resultfieldname", "process.output");
    add("errorfieldname", "process.errors");
    add("exitvaluefieldname", "process.status");
  });
}
KTRC_STEP(ExecProcess, lowerExecProcess);

} // namespace ktrc::frontend
