// Regex evaluation: whether the whole of a field matches, and a field for each group.
#include "frontend/lowering/regexes.h"
#include "frontend/steps/strings/string_fields.h"

#include <fmt/core.h>

namespace ktrc::frontend {

using ir::Ref;

static uint32_t readFlags(const Step &step) {
  constexpr std::pair<std::string_view, uint32_t> options[] = {
      {"caseinsensitive", RegexFlag::CaseInsensitive},
      {"comment", RegexFlag::Comments},
      {"dotall", RegexFlag::DotAll},
      {"multiline", RegexFlag::Multiline},
      {"unicode", RegexFlag::UnicodeCase},
      {"unix", RegexFlag::UnixLines}};
  uint32_t flags = 0;
  for (auto [tag, flag] : options)
    flags |= step[tag].flag() ? flag : 0;
  return flags;
}

/// With `fieldCount`, the pattern must have that many groups.
static Ref compileScript(StageBuilder &b, std::optional<size_t> fieldCount) {
  Setting script = b.step["script"];
  uint32_t flags = readFlags(b.step);
  Ref pattern = b.step["usevar"].flag() ? b.expanded(script.text()) : b.string(script.text());
  bool isConstant = b.constantValue(pattern).has_value();
  std::optional<size_t> groups = isConstant ? checkRegex(script, script.text(), flags) : std::nullopt;
  if (groups && fieldCount && groups != fieldCount)
    script.error("bad-regex",
                 fmt::format("has {} capture groups, but {} fields for them", *groups, *fieldCount));

  if (b.step["canoneq"].flag())
    pattern = b.once([&] { return b.call("regex.with_canonical_forms", {pattern}); });
  Ref regex = compileRegex(b, script, pattern, flags);
  if (!isConstant && fieldCount)
    b.inSetup([&] {
      Ref fits = b.call("integer.equal", {b.call("regex.group_count", {regex}), b.integer(*fieldCount)});
      b.when(b.call("boolean.not", {fits}), [&] {
        Ref rest =
            b.string(fmt::format("` does not have a capture group for each of the {} fields", *fieldCount));
        b.call("run.fail", {b.call("string.concat", {b.string("the regular expression `"), pattern, rest})});
      });
    });
  return regex;
}

/// The field that a result replaces, if the step replaces fields and there is one of that name.
static Field *fieldToReplace(StageBuilder &b, const std::string &name) {
  std::optional<size_t> position = b.step["replacefields"].flag() ? b.row.indexOf(name) : std::nullopt;
  if (!position)
    return nullptr;
  b.row.fields[*position].meta.origin = b.step.name();
  return &b.row.fields[*position];
}

static void storeOutcome(StageBuilder &b, const std::string &name, Ref matched) {
  Field *old = fieldToReplace(b, name);
  if (!old)
    return b.row.add(b.step.newField(name, Type::Boolean), matched);
  old->meta.type = Type::Boolean;
  old->meta.lazySource = nullptr;
  old->value = matched;
}

/// A null subject skips "if null". A replaced field keeps its value where the group has none.
static void storeGroup(StageBuilder &b, const Setting &field, Ref group, Ref subjectIsNull) {
  std::string name = field["name"].text();
  Field *old = fieldToReplace(b, name);
  TypedPiece piece(field, old ? old->meta : b.step.newField(name, Type::String));
  if (name.empty())
    return;
  Ref value = b.choose(
      subjectIsNull,
      [&] {
        if (old && old->meta.type == piece.meta.type)
          return materialize(b, *old).value;
        return b.null(piece.meta.type);
      },
      [&] {
        return piece.read(b, old ? b.call("value.or_else", {group, valueAs(b, *old, Type::String)}) : group);
      });
  if (old)
    *old = {piece.meta, value};
  else
    b.row.add(piece.meta, value);
}

static void lowerRegexEval(Step &step) {
  step["replacefields"].ignore();
  bool captures = step["allowcapturegroups"].flag();
  std::vector<Setting> fields;
  if (captures)
    fields = step["fields"].all("field");
  else
    step["fields"].ignore();
  std::string resultName = step.resolved(step["resultfieldname"]);
  if (resultName.empty() && !captures)
    step["resultfieldname"].error("bad-setting", "names no field for its result");

  step.transform("REGEX001", [&](StageBuilder &b) {
    Ref regex = compileScript(b, captures ? std::optional(fields.size()) : std::nullopt);
    Field subject = materialize(b, b.field(step["matcher"]));
    Ref isNull = isNullOrEmpty(b, subject);
    Ref text = b.call("value.select", {isNull, b.null(Type::String), valueAs(b, subject, Type::String)});
    Ref match = b.call("regex.match", {regex, text});
    if (!resultName.empty())
      storeOutcome(b, resultName, b.call("value.is_present", {match}));
    for (size_t i = 0; i < fields.size(); ++i)
      storeGroup(b, fields[i], b.call("match.group", {match, b.integer(i + 1)}), isNull);
  });
}
KTRC_STEP(RegexEval, lowerRegexEval);

} // namespace ktrc::frontend
