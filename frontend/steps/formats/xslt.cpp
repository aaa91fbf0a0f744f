// XSL transformation.
#include "frontend/lowering/encodings.h"
#include "frontend/lowering/step.h"
#include "frontend/lowering/values.h"
#include "frontend/steps/formats/xslt_options.h"
#include "ir/linking.h"

namespace ktrc::frontend {

Attr readXsltOptions(Project &project, const Setting &element, const Setting &factory) {
  ir::requireSharedLibrary(project.module, "libxslt.so.1");
  ir::requireSharedLibrary(project.module, "libexslt.so.0");
  linkAllEncodings(project);
  Attr parameters = Attr::list(), properties = Attr::list();
  for (const Setting &parameter : element["parameters"].all("parameter"))
    parameters.add(Attr::dict({{"name", parameter["name"].text()}, {"value", parameter["field"].text()}}));
  for (const Setting &property : element["outputproperties"].all("outputproperty"))
    properties.add(Attr::dict({{"name", property["name"].text()}, {"value", property["value"].text()}}));
  return Attr::dict({{"parameters", parameters},
                     {"properties", properties},
                     {"saxon", factory.choice({"JAXP", "SAXON"}) == 1}});
}

static void lowerXslt(Step &step) {
  step.settings().ignore({"xslfilename", "xslfilefield", "xslfieldisafile"});
  Attr options = readXsltOptions(step.project(), step.settings(), step["xslfactory"]);
  const bool isInField = step["xslfilefielduse"].flag();
  if (!isInField && step["xslfilename"].text().empty())
    step["xslfilename"].error("missing-setting", "names no stylesheet");
  step.transform("XSLT01", [&](StageBuilder &b) {
    std::vector<ir::Ref> arguments = {
        b.once([&] { return b.call("xslt.create", {b.currentStep(), b.settings(options)}); }),
        isInField ? valueAs(b, b.field(step["xslfilefield"]), Type::String)
                  : b.expanded(step["xslfilename"].text()),
        b.boolean(!isInField || step["xslfieldisafile"].flag(true)),
        valueAs(b, b.field(step["fieldname"]), Type::String)};
    for (const Setting &parameter : step["parameters"].all("parameter"))
      arguments.push_back(javaText(b, b.field(parameter["field"])));
    b.row.add(step.newField(step.resolved(step["resultfieldname"]), Type::String),
              b.call("xslt.transform", arguments));
  });
}
KTRC_STEP(XSLT, lowerXslt);

} // namespace ktrc::frontend
