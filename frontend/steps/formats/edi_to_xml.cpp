// EDI to XML. With no output field, the XML replaces the message.
#include "frontend/lowering/step.h"
#include "frontend/lowering/values.h"

namespace ktrc::frontend {

static void lowerEdiToXml(Step &step) {
  std::string input = step.resolved(step["inputfield"]), output = step.resolved(step["outputfield"]);
  step.transform("MALFORMED_EDI", [&](StageBuilder &b) {
    std::optional<size_t> position = b.row.indexOf(input);
    if (!position)
      return (void)b.field(step["inputfield"]);
    Field &message = b.row.fields[*position];
    ir::Ref xml = b.call("edifact.to_xml", {valueAs(b, message, Type::String)});
    if (output.empty())
      message = {step.newField(message.meta.name, Type::String), xml};
    else
      b.row.add(step.newField(output, Type::String), xml);
  });
}
KTRC_STEP(TypeExitEdi2XmlStep, lowerEdiToXml);

} // namespace ktrc::frontend
