// Select values: picks and renames fields, then removes some, then changes the types and formats of others.
#include "frontend/lowering/encodings.h"
#include "frontend/lowering/step.h"
#include "frontend/lowering/value_text.h"
#include "runtime/base/ascii.h"
#include "runtime/text/units.h"

#include <fmt/core.h>

#include <algorithm>

namespace ktrc::frontend {

/// What Spoon saves for a length or precision that is to stay as it is.
static constexpr int unchanged = -2;

static void reportRepeats(const std::vector<Setting> &entries, std::string_view action, bool byNewName) {
  std::vector<std::string> seen;
  for (const Setting &entry : entries) {
    Setting name = byNewName && !entry["rename"].text().empty() ? entry["rename"] : entry["name"];
    if (std::ranges::count(seen, name.text()))
      name.error("duplicate-field", fmt::format("{} field `{}` twice", action, name.text()));
    seen.push_back(name.text());
  }
}

static void resize(FieldMeta &meta, const Setting &entry) {
  if (int64_t length = entry["length"].integer(unchanged); length != unchanged) {
    meta.length = static_cast<int>(length);
    meta.lengthAtRunTime = nullptr;
  }
  if (int64_t precision = entry["precision"].integer(unchanged); precision != unchanged)
    meta.precision = static_cast<int>(precision);
}

static void rename(FieldMeta &meta, const Setting &entry, const Step &step) {
  if (std::string name = entry["rename"].textOr(meta.name); name != meta.name) {
    meta.name = name;
    meta.origin = step.name();
  }
}

static void select(StageBuilder &b, const std::vector<Setting> &entries, bool keepsOthers) {
  reportRepeats(entries, "selects", true);
  Row selected;
  std::vector<Field> others = b.row.fields;
  for (const Setting &entry : entries) {
    Field field = b.field(entry["name"]);
    std::erase_if(others, [&](const Field &other) { return sameName(other.meta.name, field.meta.name); });
    rename(field.meta, entry, b.step);
    resize(field.meta, entry);
    selected.add(std::move(field.meta), field.value);
  }
  if (keepsOthers) {
    std::ranges::stable_sort(others, [](const Field &x, const Field &y) {
      return compareUnits(x.meta.name, y.meta.name, std::identity()) < 0;
    });
    for (const Field &field : others)
      selected.add(field.meta, field.value);
  }
  b.row = std::move(selected);
}

/// The new format serves both the conversion and the field's later life.
static void changeFormat(FieldMeta &meta, const Setting &entry, Project &project) {
  auto isTrue = [&](std::string_view tag) { return equalsIgnoringAsciiCase(entry[tag].text(), "true"); };
  auto replace = [&](std::optional<std::string> &symbol, std::string_view tag) {
    if (std::string text = entry[tag].text(); !text.empty())
      symbol = text;
  };
  meta.mask = entry["conversion_mask"].textOr(meta.mask);
  meta.lenientDate = isTrue("date_format_lenient");
  meta.locale = entry["date_format_locale"].text();
  meta.timeZone = entry["date_format_timezone"].text();
  meta.lenientNumber = isTrue("lenient_string_to_number");
  meta.numberLeniencyIsSet = true;
  if (std::string encoding = readEncoding(project, entry["encoding"]); !encoding.empty())
    meta.encoding = encoding;
  replace(meta.decimalSymbol, "decimal_symbol");
  replace(meta.groupingSymbol, "grouping_symbol");
  replace(meta.currencySymbol, "currency_symbol");
}

static Field change(StageBuilder &b, Field field, const Setting &entry) {
  Type type = readType(entry["type"]);
  bool changesType = type != Type::Void && type != field.meta.type;
  bool endsLaziness = entry["storage_type"].choice({"normal", "binary-string"}, 1) == 0;
  if (changesType || endsLaziness)
    field = materialize(b, field);

  Setting mask = entry["conversion_mask"];
  checkMask(mask, mask.text(), changesType && type != Type::String ? type : field.meta.type);
  changeFormat(field.meta, entry, b.step.project());
  if (changesType) {
    FieldMeta target = retyped(field.meta, type);
    changeFormat(target, entry, b.step.project());
    if (mask.text().empty())
      target.inheritedMask = target.mask;
    field = {target, convertTo(b, field, target)};
  }
  resize(field.meta, entry);
  return field;
}

static void changeAll(StageBuilder &b, const std::vector<Setting> &entries) {
  reportRepeats(entries, "changes", false);
  Row before = b.row;
  for (const Setting &entry : entries) {
    std::optional<size_t> position = before.find(entry["name"]);
    if (!position) {
      entry.ignore();
      continue;
    }
    // The field leaves the row while it is renamed, so that only other fields can clash with its new name.
    std::vector<Field> &fields = b.row.fields;
    Field field = fields[*position];
    fields.erase(fields.begin() + static_cast<ptrdiff_t>(*position));
    rename(field.meta, entry, b.step);
    b.row.add(field.meta, field.value);
    fields.back() = change(b, fields.back(), entry);
    std::rotate(fields.begin() + static_cast<ptrdiff_t>(*position), fields.end() - 1, fields.end());
  }
}

static void lowerSelectValues(Step &step) {
  Setting fields = step["fields"];
  std::vector<Setting> selections = fields.all("field"), removals = fields.all("remove"),
                       changes = fields.all("meta");
  bool keepsOthers = fields["select_unspecified"].flag();
  if (selections.empty() && removals.empty() && changes.empty())
    fields.error("missing-setting", "selects, removes and changes no field");

  step.transform("SELECT001", [&](StageBuilder &b) {
    if (!selections.empty())
      select(b, selections, keepsOthers);
    for (const Setting &removal : removals)
      if (std::optional<size_t> position = b.row.find(removal["name"]))
        b.row.fields.erase(b.row.fields.begin() + static_cast<ptrdiff_t>(*position));
    changeAll(b, changes);
  });
}
KTRC_STEP(SelectValues, lowerSelectValues);

} // namespace ktrc::frontend
