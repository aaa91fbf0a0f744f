// Add XML.
#include "frontend/lowering/encodings.h"
#include "frontend/lowering/step.h"
#include "frontend/lowering/value_text.h"
#include "frontend/steps/formats/xml_names.h"
#include "frontend/steps/text/field_formats.h"

namespace ktrc::frontend {

using ir::Ref;

/// Numbers, and dates with a mask of the step's, are formatted without regard to the incoming field.
static Ref formatted(StageBuilder &b, const Setting &declared, Field field) {
  FieldMeta own = b.step.newField(field.meta.name, field.meta.type);
  readFieldFormat(declared, own);
  own.length = own.precision = -1;
  if (isNumeric(own.type) && own.mask.empty())
    own.mask = "#,##0.###";
  if (isInstant(own.type) && !own.mask.empty()) {
    field.value = valueAs(b, field, own.type = Type::Date);
    field.meta = own;
  } else if (isNumeric(own.type)) {
    field.meta = own;
  }
  return valueAs(b, field, Type::String);
}

static void lowerAddXml(Step &step) {
  step.transform([&](StageBuilder &b) {
    Attr fields = Attr::list();
    std::vector<Ref> arguments = {Ref::None};
    for (const Setting &declared : step["fields"].all("field")) {
      // The value is written as the type that it has.
      declared["type"].ignore();
      fields.add(Attr::dict({{"name", readElementName(declared)},
                             {"attribute", declared["attribute"].flag()},
                             {"parent", declared["attributeParentName"].text()}}));
      Field field = materialize(b, b.field(declared["name"]));
      Ref ifNull = b.string(declared["nullif"].text());
      if (step["file"]["omitNullValues"].flag())
        ifNull = b.null(Type::String);
      arguments.push_back(
          b.call("value.select", {isNullOrEmpty(b, field), ifNull, formatted(b, declared, field)}));
    }
    Attr settings = Attr::dict({{"root", readXmlName(step["xml_repeat_element"])},
                                {"declaration", !step["file"]["omitXMLheader"].flag()},
                                {"encoding", readEncoding(step.project(), step["encoding"])},
                                {"fields", fields}});
    step["file"]["omitNullValues"].ignore();
    arguments[0] = b.once([&] { return b.call("xml.row_element", {b.settings(settings)}); });
    b.row.add(step.newField(step["valueName"].text(), Type::String),
              b.call("xml.write_row_element", arguments));
  });
}
KTRC_STEP(AddXML, lowerAddXml);

} // namespace ktrc::frontend
