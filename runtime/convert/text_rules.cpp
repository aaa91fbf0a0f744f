// The rarer conversions of text.
#include "runtime/convert/text_rules.h"

#include "runtime/base/builtin.h"
#include "runtime/base/environment.h"
#include "runtime/base/error.h"
#include "runtime/engine/step_run.h"
#include "runtime/text/wtf8.h"

namespace ktrc {

std::optional<Str> missingString() noexcept {
  if (environment.emptyDiffersFromNull &&
      !environment.properties.isOn("KETTLE_DO_NOT_NORMALIZE_NULL_STRING_TO_EMPTY"))
    return Str(noText);
  return std::nullopt;
}

/// Fills up with blanks, or cuts, to a length in UTF-16 units. Null counts as empty.
static std::optional<Str> padTo(Context &context, std::optional<Str> text, int64_t length) noexcept {
  if (length <= 0)
    return text;
  Str kept = utf16Substring(context.arena, text.value_or(Str(noText)), 0, length);
  size_t blanks = length - utf16Length(kept);
  char *padded = context.arena.allocate(kept.size() + blanks);
  std::memset(copyInBlocks(padded, kept), ' ', blanks);
  return Str(padded, kept.size() + blanks);
}
KTRC_BUILTIN(convert_pad, padTo, Pure);

/// Stands for a conversion that exists only for null.
static Value refuseConversion(Value value, Str field, Str from, Str to) {
  if (value.isNull())
    return {};
  Error error(fmt::format("field `{}` is of type {}, which cannot be converted to {}", field, from, to));
  error.field = field;
  throw std::move(error);
}
KTRC_BUILTIN(convert_refuse, refuseConversion, Pure);

static bool isSwitchOn(const StepRun &step, Str name) noexcept { return step.variables.isOn(name); }
static std::optional<Str> systemProperty(Context &context, Str name) noexcept {
  const std::string *value = environment.properties.find(name);
  return value ? std::optional(context.arena.copy(*value)) : std::nullopt;
}
KTRC_BUILTIN(convert_is_switch_on, isSwitchOn, PerRun);
KTRC_BUILTIN(convert_system_property, systemProperty, PerRun);

} // namespace ktrc
