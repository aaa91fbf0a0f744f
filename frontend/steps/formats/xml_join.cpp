// XML join.
#include "frontend/lowering/encodings.h"
#include "frontend/lowering/values.h"
#include "frontend/steps/formats/shared_steps.h"

namespace ktrc::frontend {

static void lowerXmlJoin(Step &step) {
  bool isComplex = step["complexJoin"].flag();
  step["joinCompareField"].ignore();
  auto textOf = [&](StageBuilder &b, std::string_view tag) {
    return Field{step.newField("", Type::String), javaText(b, b.field(step[tag]))};
  };
  Rows target = step.map(step.inputFrom(step["targetXMLstep"]), [&](StageBuilder &b) {
    b.row.fields.insert(b.row.fields.begin(), textOf(b, "targetXMLfield"));
  });
  Rows fragments = step.map(step.inputFrom(step["sourceXMLstep"]), [&](StageBuilder &b) {
    Row operands = {{textOf(b, "sourceXMLfield")}};
    if (isComplex)
      operands.fields.push_back(textOf(b, "joinCompareField"));
    b.emitRow(operands);
  });
  Attr settings = Attr::dict({{"path", step["targetXPath"].text()},
                              {"complex", isComplex},
                              {"declaration", !step["omitXMLHeader"].flag()},
                              {"omitEmpty", step["omitNullValues"].flag()},
                              {"encoding", readEncoding(step.project(), step["encoding"])}});
  FieldMeta result = step.newField(step["valueXMLfield"].text(), Type::String);
  Rows joined = step.addOperator("xml.join", settings, {{target, 1}, {fragments}}, {{{result}, {0}}}).front();
  step.output(withResultsLast(step, joined, 1));
}
KTRC_STEP(XMLJoin, lowerXmlJoin);

} // namespace ktrc::frontend
