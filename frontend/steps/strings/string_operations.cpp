// String operations. They apply in a fixed order, and none changes an empty or null value.
#include "frontend/lowering/value_text.h"
#include "frontend/steps/strings/string_fields.h"
#include "runtime/base/variables.h"
#include "runtime/text/edit.h"

namespace ktrc::frontend {
namespace {

using ir::Ref;

struct Operation {
  std::string_view code;
  /// Kettle 7 and later may save the dialog's label in place of the code.
  std::string_view label;
  std::string_view builtin;
  /// A second argument, if the built-in takes one.
  std::string_view argument;
};

constexpr Operation none = {"none", "none"};
constexpr Operation cases[] = {none, {"lower", "lower", "string.lower"}, {"upper", "upper", "string.upper"}};
constexpr Operation paddings[] = {
    none, {"left", "left", "string.pad_left"}, {"right", "right", "string.pad_right"}};
constexpr Operation capitals[] = {{"no", "N"}, {"yes", "Y", "string.init_cap"}};
constexpr Operation masks[] = {none,
                               {"escapexml", "Escape XML", "escape.xml"},
                               {"cdata", "Use CDATA", "escape.cdata"},
                               {"unescapexml", "Unescape XML", "unescape.xml"},
                               {"escapesql", "Escape SQL", "escape.sql"},
                               {"escapehtml", "Escape HTML", "escape.html"},
                               {"unescapehtml", "Unescape HTML", "unescape.html"}};
constexpr Operation digits[] = {
    none, {"digits_only", "only", "string.keep_digits"}, {"remove_digits", "remove", "string.remove_digits"}};
constexpr Operation removals[] = {none,
                                  {"cr", "carriage return (CR)", "string.remove_any", "\r"},
                                  {"lf", "line feed (LF)", "string.remove_any", "\n"},
                                  {"crlf", "carriage return  & line feed", "string.remove_any", "\r\n"},
                                  {"tab", "horizontal tab", "string.remove_any", "\t"},
                                  {"espace", "space", "string.remove_any", " "}};

const Operation &readOperation(const Setting &setting, std::span<const Operation> operations) {
  std::vector<std::string_view> spellings;
  for (const Operation &operation : operations)
    spellings.insert(spellings.end(), {operation.code, operation.label});
  return operations[setting.choice(spellings) / 2];
}

Ref apply(StageBuilder &b, const Operation &operation, std::vector<Ref> arguments) {
  Ref text = arguments.front();
  if (operation.builtin.empty())
    return text;
  if (!operation.argument.empty())
    arguments.push_back(b.string(operation.argument));
  return b.call("value.select",
                {b.call("string.is_empty", {text}), text, b.call(operation.builtin, arguments)});
}

/// A field that is padded in place becomes at least that long.
void lengthen(FieldMeta &meta, const std::string &padLength) {
  if (!Variables::hasReferences(padLength) && !meta.lengthAtRunTime) {
    meta.length = std::max(meta.length, parseJavaInt(padLength).value_or(0));
    return;
  }
  meta.lengthAtRunTime = [padLength, length = meta.length, earlier = meta.lengthAtRunTime](ir::Builder &b) {
    Ref before = earlier ? earlier(b) : b.integer(length), padded = expandedInteger(b, padLength);
    return b.call("value.select", {b.call("integer.less", {before, padded}), padded, before});
  };
}

void lowerField(StageBuilder &b, const Setting &field) {
  const Operation &padding = readOperation(field["padding_type"], paddings);
  std::string padLength = field["pad_len"].text();

  Ref text = trimText(b, textOfField(b, b.input, field["in_stream_name"]), readTrim(field["trim_type"]));
  text = apply(b, readOperation(field["lower_upper"], cases), {text});
  text = apply(b, padding, {text, b.expanded(field["pad_char"].text()), expandedInteger(b, padLength)});
  text = apply(b, readOperation(field["init_cap"], capitals), {text});
  text = apply(b, readOperation(field["mask_xml"], masks), {text});
  text = apply(b, readOperation(field["digits"], digits), {text});
  text = apply(b, readOperation(field["remove_special_characters"], removals), {text});

  FieldMeta *result = storeResult(b, field, text, 100);
  if (result && !padding.builtin.empty() && field["out_stream_name"].text().empty())
    lengthen(*result, padLength);
}

void lowerStringOperations(Step &step) {
  step.transform("StringOperations001", [&](StageBuilder &b) {
    for (const Setting &field : step["fields"].all("field"))
      lowerField(b, field);
  });
}

} // namespace

KTRC_STEP(StringOperations, lowerStringOperations);

} // namespace ktrc::frontend
