// XSD validator.
#include "frontend/lowering/encodings.h"
#include "frontend/lowering/step.h"
#include "frontend/lowering/values.h"

namespace ktrc::frontend {

using ir::Ref;

/// Null where the document names its own schema.
static Ref schemaName(StageBuilder &b) {
  enum { InSetting, InField };
  size_t source = b.step["xsdsource"].choice({"filename", "fieldname", "noneed"});
  if (source == InSetting)
    return b.once([&] { return b.call("xsd.require", {b.expanded(b.step["xdsfilename"].text())}); });
  if (source == InField)
    return b.call("value.or_else",
                  {valueAs(b, b.field(b.step["xsddefinedfield"]), Type::String), b.string("")});
  return b.null(Type::String);
}

static void lowerXsdValidator(Step &step) {
  step.settings().ignore(
      {"xdsfilename", "xsddefinedfield", "ifxmlvalid", "ifxmlunvalid", "validationmsgfield"});
  linkAllEncodings(step.project());
  step.transform("XSD001", [&](StageBuilder &b) {
    Ref validator =
        b.once([&] { return b.call("xsd.create", {b.boolean(step["allowExternalEntities"].flag())}); });
    Ref fault = b.call("xsd.find_fault",
                       {validator, schemaName(b), valueAs(b, b.field(step["xmlstream"]), Type::String),
                        b.boolean(step["xmlsourcefile"].flag())});
    Ref result = b.call("value.is_null", {fault});
    auto word = [&](std::string_view tag) {
      return step[tag].text().empty() ? b.null(Type::String) : b.expanded(step[tag].text());
    };
    if (step["outputstringfield"].flag())
      result = b.call("value.select", {result, word("ifxmlvalid"), word("ifxmlunvalid")});
    b.row.add(step.newField(step.resolved(step["resultfieldname"]), b.typeOf(result)), result);
    if (std::string name = step.resolved(step["validationmsgfield"]);
        step["addvalidationmsg"].flag() && !name.empty())
      b.row.add(step.newField(name, Type::String), fault);
  });
}
KTRC_STEP(XSDValidator, lowerXsdValidator);

} // namespace ktrc::frontend
