// Strings cut: a part of each field, by positions that may count from the end.
#include "frontend/steps/strings/string_fields.h"

namespace ktrc::frontend {

static void lowerStringCut(Step &step) {
  step.transform("StringCut001", [&](StageBuilder &b) {
    for (const Setting &field : step["fields"].all("field")) {
      ir::Ref text = textOfField(b, b.input, field["in_stream_name"]);
      ir::Ref from = expandedInteger(b, field["cut_from"].text()),
              to = expandedInteger(b, field["cut_to"].text());
      storeResult(b, field, b.call("string.cut", {text, from, to}), 100);
    }
  });
}
KTRC_STEP(StringCut, lowerStringCut);

} // namespace ktrc::frontend
