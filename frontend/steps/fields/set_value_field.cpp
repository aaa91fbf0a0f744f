// Set field value: copies one field over another of the same type, which keeps its own format.
#include "frontend/lowering/values.h"
#include "frontend/steps/fields/set_fields.h"

namespace ktrc::frontend {

static void lowerSetValueField(Step &step) {
  step.transform("SetValueField001", [&](StageBuilder &b) {
    forEachFieldToSet(b, [&](const Setting &entry, Field &field) {
      std::optional<size_t> position = b.row.find(entry["replaceby"]);
      if (!position)
        return;
      Field source = materialize(b, b.row.fields[*position]);
      if (source.meta.type != field.meta.type) {
        entry["replaceby"].error(
            "type-mismatch",
            fmt::format("sets the {} field `{}` to the {} field `{}`; the types must be the same",
                        kettleTypeName(field.meta.type), field.meta.name, kettleTypeName(source.meta.type),
                        source.meta.name));
        return;
      }
      field.meta.lazySource = nullptr;
      field.value = source.value;
    });
  });
}
KTRC_STEP(SetValueField, lowerSetValueField);

} // namespace ktrc::frontend
