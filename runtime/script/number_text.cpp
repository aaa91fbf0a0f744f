#include "runtime/script/number_text.h"

#include "runtime/base/builtin.h"
#include "runtime/number/java_number.h"

#include <double-conversion/double-conversion.h>

namespace ktrc {

Str scriptNumberText(Arena &arena, double value) noexcept {
  if (std::fabs(value) < 0x1p53 && value == std::trunc(value))
    return javaIntegerText(arena, static_cast<int64_t>(value));
  char buffer[32];
  double_conversion::StringBuilder text(buffer, sizeof buffer);
  double_conversion::DoubleToStringConverter::EcmaScriptConverter().ToShortest(value, &text);
  return arena.copy(text.Finalize());
}

static Str numberText(Context &context, double value) noexcept {
  return scriptNumberText(context.arena, value);
}
KTRC_BUILTIN(script_number_text, numberText, Pure);

} // namespace ktrc
