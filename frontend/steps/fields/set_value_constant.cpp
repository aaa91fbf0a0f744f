// Set field value to a constant: the text is read as the field's type, by the given mask or the field's own.
#include "frontend/lowering/value_text.h"
#include "frontend/steps/fields/set_fields.h"

namespace ktrc::frontend {

static void lowerSetValueConstant(Step &step) {
  bool usesVariables = step["usevar"].flag();
  if (step["fields"].all("field").empty())
    step["fields"].error("missing-setting", "lists no field to set");
  step.transform("SVC001", [&](StageBuilder &b) {
    forEachFieldToSet(b, [&](const Setting &entry, Field &field) {
      std::string text = entry["value"].text(), mask = entry["mask"].text();
      checkMask(entry["mask"], mask, field.meta.type);
      ir::Ref given = entry["set_empty_string"].flag() ? b.string("")
                      : text.empty()                   ? b.null(Type::String)
                      : usesVariables                  ? b.expanded(text)
                                                       : b.string(text);
      field.meta.lazySource = nullptr;
      field.value = readReplacement(b, given, field.meta, mask);
    });
  });
}
KTRC_STEP(SetValueConstant, lowerSetValueConstant);

} // namespace ktrc::frontend
