// java.text.Normalizer, for the two canonical forms, whose tables are part of ICU's code. A form travels as
// whether it composes.
#include "runtime/java/support.h"
#include "runtime/text/wtf8.h"

#include <unicode/unorm2.h>

namespace ktrc::java {

static Str normalize(Context &context, Str text, bool composes) {
  if (isAscii(text))
    return text;
  UErrorCode status = U_ZERO_ERROR;
  const UNormalizer2 *form = composes ? unorm2_getNFCInstance(&status) : unorm2_getNFDInstance(&status);
  std::u16string_view units = toUtf16(context.arena, text);
  // Unicode promises that a canonical decomposition is at most four times as long.
  size_t room = std::min<size_t>(4 * units.size(), INT32_MAX);
  auto *out = context.arena.allocateArray<char16_t>(room);
  size_t size = unorm2_normalize(form, units.data(), static_cast<int32_t>(units.size()), out,
                                 static_cast<int32_t>(room), &status);
  if (U_FAILURE(status))
    fail("cannot normalize a text of {} characters", units.size());
  return fromUtf16(context.arena, {out, size});
}
KTRC_BUILTIN(java_normalize, normalize, Pure);

KTRC_JAVA_CLASS(Form, "java.text.Normalizer.Form", Boolean, R"(
  static Form NFC = true
  static Form NFD = false
)");
KTRC_JAVA_CLASS(Normalizer, "java.text.Normalizer", Object, R"(
  static String normalize(String, Form) = java.normalize($0, $1)
  static String normalize(CharSequence, Form) = java.normalize(java.text($0), $1)
  static boolean isNormalized(String, Form) = string.equal($0, java.normalize($0, $1))
)");

} // namespace ktrc::java
