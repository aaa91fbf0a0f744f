#include "frontend/steps/job/result_fields.h"

#include "frontend/lowering/layout_text.h"
#include "frontend/lowering/step.h"
#include "frontend/lowering/values.h"
#include "frontend/project.h"

namespace ktrc::frontend {

Attr describeResultField(FieldMeta meta) {
  std::string description = describeField(meta).print(), name = std::exchange(meta.name, {});
  return Attr::dict({{"name", name},
                     {"type", typeName(meta.storedType())},
                     {"format", describeFormat(meta).print()},
                     {"description", description}});
}

ResultRow::ResultRow(StageBuilder &b) {
  Layout layout;
  for (const Field &given : b.row.fields) {
    Field field = materialize(b, given);
    valuesAndTexts.insert(valuesAndTexts.end(), {field.value, valueAs(b, field, Type::String)});
    // Such a length depends on this transformation's variables.
    field.meta.lengthAtRunTime = nullptr;
    fields.add(describeResultField(layout.emplace_back(field.meta)));
  }
  b.step.project().resultLayouts.push_back(b.step.inputIsUnknown() ? std::nullopt : std::optional(layout));
}

} // namespace ktrc::frontend
