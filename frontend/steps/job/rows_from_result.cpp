// Get rows from result. The fields that it declares are taken from the rows by name.
#include "frontend/lowering/step.h"

namespace ktrc::frontend {

static void lowerRowsFromResult(Step &step) {
  Layout layout;
  Attr names = Attr::list();
  for (const Setting &field : step["fields"].all("field")) {
    Type type = readType(field["type"]);
    FieldMeta &meta =
        layout.emplace_back(step.newField(field["name"].text(), type == Type::Void ? Type::String : type));
    meta.length = static_cast<int>(field["length"].integer(-1));
    meta.precision = static_cast<int>(field["precision"].integer(-1));
    names.add(meta.name);
  }
  step.output(step.source("result.read_rows", Attr::dict({{"fields", names}}), layout));
}
KTRC_STEP(RowsFromResult, lowerRowsFromResult);

} // namespace ktrc::frontend
