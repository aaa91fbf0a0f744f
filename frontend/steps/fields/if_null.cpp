// If field value is null: replaces null in the listed fields, in those of the listed types, or in all.
#include "frontend/lowering/step.h"
#include "frontend/lowering/value_text.h"

#include <array>

namespace ktrc::frontend {
namespace {

struct Replacement {
  Replacement(const Step &step, const Setting &value, const Setting &maskSetting, const Setting &empties)
      : text(value.text()), mask(step.resolved(maskSetting)), isEmptyString(empties.flag()) {}

  /// The text is converted only when a null is met, since it need not suit every field.
  void apply(StageBuilder &b, Field &field) const {
    field = materialize(b, field);
    if (field.meta.type == Type::Void)
      return;
    ir::Ref given = isEmptyString ? b.string("") : text.empty() ? b.null(Type::String) : b.expanded(text);
    field.value = b.choose(
        isNullOrEmpty(b, field), [&] { return readReplacement(b, given, field.meta, mask); },
        [&] { return field.value; });
  }

  std::string text;
  std::string mask;
  bool isEmptyString;
};

} // namespace

static void replaceByName(StageBuilder &b, const Setting &fields) {
  if (fields.all("field").empty())
    fields.error("missing-setting", "is to work on selected fields, but lists none");
  for (const Setting &entry : fields.all("field")) {
    Replacement replacement(b.step, entry["value"], entry["mask"], entry["set_empty_string"]);
    if (std::optional<size_t> position = b.row.find(entry["name"])) {
      checkMask(entry["mask"], replacement.mask, b.row.fields[*position].meta.type);
      replacement.apply(b, b.row.fields[*position]);
    }
  }
}

static void replaceByType(StageBuilder &b, const Setting &types) {
  if (types.all("valuetype").empty())
    types.error("missing-setting", "is to work on selected types, but lists none");
  std::array<std::optional<Replacement>, static_cast<size_t>(Type::Any)> byType;
  for (const Setting &entry : types.all("valuetype")) {
    Type type = readType(entry["name"]);
    checkMask(entry["mask"], b.step.resolved(entry["mask"]), type);
    byType[static_cast<size_t>(type)].emplace(b.step, entry["value"], entry["mask"],
                                              entry["set_type_empty_string"]);
  }
  for (Field &field : b.row.fields)
    if (const std::optional<Replacement> &replacement = byType[static_cast<size_t>(field.meta.type)])
      replacement->apply(b, field);
}

static void replaceAll(StageBuilder &b, const Step &step) {
  Replacement forDates(step, step["replaceAllByValue"], step["replaceAllMask"], step["setEmptyStringAll"]);
  Replacement forOthers = forDates;
  forDates.isEmptyString = false;
  forOthers.mask.clear();
  for (Field &field : b.row.fields)
    (isInstant(field.meta.type) ? forDates : forOthers).apply(b, field);
}

static void lowerIfNull(Step &step) {
  bool byName = step["selectFields"].flag(), byType = step["selectValuesType"].flag();
  step.transform("IFNULL001", [&](StageBuilder &b) {
    if (byName)
      replaceByName(b, step["fields"]);
    else if (byType)
      replaceByType(b, step["valuetypes"]);
    else
      replaceAll(b, step);
  });
  // Spoon keeps the settings of the two modes that are not chosen.
  step.settings().ignore(
      {"fields", "valuetypes", "replaceAllByValue", "replaceAllMask", "setEmptyStringAll"});
}
KTRC_STEP(IfNull, lowerIfNull);

} // namespace ktrc::frontend
