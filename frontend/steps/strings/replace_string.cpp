// Replace in string. Even when the search is literal, `$` and `\` are special in the replacement.
#include "frontend/lowering/regexes.h"
#include "frontend/steps/strings/string_fields.h"

namespace ktrc::frontend {

using ir::Ref;

static Ref readReplacement(StageBuilder &b, const Setting &field) {
  Setting source = field["replace_field_by_string"];
  std::string text = field["replace_by_string"].text();
  bool isFromField = !source.text().empty();
  if (field["set_empty_string"].flag())
    return b.string("");
  return isFromField ? valueAs(b, b.field(source), Type::String) : b.expanded(text);
}

static Ref replace(StageBuilder &b, const Setting &field, Ref text) {
  Setting search = field["replace_string"];
  Ref pattern = b.expanded(search.text());
  Ref replacement = readReplacement(b, field);
  bool isLiteral = !readYes(field["use_regex"]), isWholeWord = readYes(field["whole_word"]);
  uint32_t flags = (readYes(field["case_sensitive"]) ? 0u : RegexFlag::CaseInsensitive) |
                   (readYes(field["is_unicode"]) ? RegexFlag::UnicodeClasses : 0u);

  std::optional<Value> constant = b.constantValue(replacement);
  bool isPlain = constant && !constant->isNull() && constant->text().find_first_of("$\\") == Str::npos;
  if (isLiteral && isPlain && !isWholeWord && !(flags & RegexFlag::CaseInsensitive))
    return b.call("string.replace", {text, pattern, replacement});

  if (isWholeWord)
    pattern = b.expanded(isLiteral ? "\\b\\Q" + search.text() + "\\E\\b" : "\\b" + search.text() + "\\b");
  else if (isLiteral)
    flags |= RegexFlag::Literal;
  Ref regex = compileRegex(b, search, pattern, flags);
  // A null replacement can only take the place of the whole value.
  return b.choose(
      b.call("value.is_null", {replacement}),
      [&] {
        return b.call("value.select", {b.call("regex.matches", {regex, text}), b.null(Type::String), text});
      },
      [&] { return b.call("regex.replace_all", {regex, text, replacement}); });
}

static void lowerReplaceString(Step &step) {
  step.transform("ReplaceString001", [&](StageBuilder &b) {
    for (const Setting &field : step["fields"].all("field")) {
      Setting source = field["in_stream_name"];
      FieldMeta *result = storeResult(b, field, replace(b, field, textOfField(b, b.row, source)), -1);
      if (std::optional<size_t> position = b.row.indexOf(source.text()); position && result)
        result->encoding = b.row.fields[*position].meta.encoding;
    }
  });
}
KTRC_STEP(ReplaceString, lowerReplaceString);

} // namespace ktrc::frontend
