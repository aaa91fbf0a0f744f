#include "frontend/steps/network/send_rows.h"

namespace ktrc::frontend {

void sendRows(Step &step, std::string_view kind, const Attr &settings,
              FunctionRef<std::vector<ir::Ref>(StageBuilder &)> code) {
  std::vector<Field> operands;
  Rows rows = step.map(step.input(), [&](StageBuilder &b) {
    for (ir::Ref value : code(b))
      operands.push_back({step.newField("", b.typeOf(value)), value});
    b.row.fields.insert(b.row.fields.begin(), operands.begin(), operands.end());
  });
  step.output(step.addOperator(kind, settings, {{rows, operands.size()}}, {{{}, {0}}}).front());
}

} // namespace ktrc::frontend
