// Null if: makes a field null where it has a given value.
#include "frontend/lowering/step.h"
#include "frontend/lowering/values.h"

namespace ktrc::frontend {

static void lowerNullIf(Step &step) {
  step.transform([&](StageBuilder &b) {
    for (const Setting &entry : step["fields"].all("field")) {
      ir::Ref text = b.string(entry["value"].text());
      std::optional<size_t> position = b.row.find(entry["name"]);
      if (!position)
        continue;
      Field &field = b.row.fields[*position];
      Field value = materialize(b, field);
      // The text is read by the field's mask, but not by its symbols.
      FieldMeta source{
          .name = value.meta.name, .mask = value.meta.mask, .defaultMaskOf = value.meta.defaultMaskOf};
      ir::Ref isMatch = equalFields(b, value, {value.meta, convertTo(b, {source, text}, value.meta)});
      field.value = b.call("value.select", {isMatch, b.null(field.meta.storedType()), field.value});
    }
  });
}
KTRC_STEP(NullIf, lowerNullIf);

} // namespace ktrc::frontend
