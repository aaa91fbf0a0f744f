// Get variables: fields from texts that hold variables.
#include "frontend/lowering/values.h"
#include "frontend/steps/sources/declared_fields.h"

namespace ktrc::frontend {

/// A field without a length gets that of the longest of all the step's values.
static ir::Ref longestValue(ir::Builder &b, const std::vector<std::string> &texts) {
  ir::Ref longest = b.integer(-1);
  for (const std::string &text : texts) {
    ir::Ref length = b.call("string.length", {b.call("step.expand", {b.currentStep(), b.string(text)})});
    longest = b.call("value.select", {b.call("integer.less", {longest, length}), length, longest});
  }
  return longest;
}

static ir::Ref variableValue(StageBuilder &b, const std::string &text, const FieldMeta &meta) {
  if (text.empty())
    return b.null(meta.type);
  ir::Ref expanded = b.expanded(text);
  if (meta.type == Type::String)
    return b.once([&] { return valueAs(b, {meta, expanded}, Type::String); });
  // Not in the setup: a bad value fails the run at its first row, and only if there is one.
  return parseText(b, expanded, meta);
}

static void lowerGetVariable(Step &step) {
  std::vector<Setting> fields = namedFields(step);
  std::vector<std::string> texts;
  for (const Setting &field : fields)
    if (std::string text = field["variable"].text(); !text.empty())
      texts.push_back(std::move(text));

  transformOrStart(step, [&](StageBuilder &b) {
    for (const Setting &field : fields) {
      FieldMeta meta = readDeclaredField(step, field);
      meta.trim = readTrim(field["trim_type"]);
      if (meta.length < 0)
        meta.lengthAtRunTime = [texts](ir::Builder &user) { return longestValue(user, texts); };
      b.row.add(meta, variableValue(b, field["variable"].text(), meta));
    }
  });
}
KTRC_STEP(GetVariable, lowerGetVariable);

} // namespace ktrc::frontend
