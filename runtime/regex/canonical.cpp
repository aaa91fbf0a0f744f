// Pattern.CANON_EQ, as a rewriting of the pattern: an accented letter matches composed and decomposed.
// It is a built-in of its own so that only patterns that need them link Unicode's normalisation tables.
#include "runtime/base/builtin.h"
#include "runtime/text/character.h"
#include "runtime/text/wtf8.h"

#include <unicode/unorm2.h>

namespace ktrc {

static Str normalize(Arena &arena, Str text, const UNormalizer2 *(*form)(UErrorCode *)) {
  std::u16string_view units = toUtf16(arena, text);
  auto size = static_cast<int32_t>(units.size());
  char16_t *normal = arena.allocateArray<char16_t>(4 * units.size() + 1);
  UErrorCode status = U_ZERO_ERROR;
  size_t length = unorm2_normalize(form(&status), units.data(), size, normal, 4 * size + 1, &status);
  return U_SUCCESS(status) ? fromUtf16(arena, {normal, length}) : text;
}

/// Takes a character and the marks that follow it, or an escape, from the front of the pattern.
static Str takeLetter(Str &pattern) {
  size_t end = 0;
  if (nextCodePoint(pattern, end) == '\\' && end < pattern.size())
    nextCodePoint(pattern, end);
  else if (Str("[]()|^").find(pattern[0]) == Str::npos)
    for (size_t next = end; end < pattern.size() && isCombiningMark(nextCodePoint(pattern, next));)
      end = next;
  return std::exchange(pattern, pattern.substr(end)).substr(0, end);
}

static Str withCanonicalForms(Context &context, Str pattern) {
  // The forms of a class's letters become alternatives before the class.
  std::string result, formsInClass;
  size_t classStart = 0, classDepth = 0;
  bool isQuoted = false;
  while (!pattern.empty()) {
    Str letter = takeLetter(pattern);
    isQuoted = letter == "\\Q" || (isQuoted && letter != "\\E");
    if (!isQuoted && letter == "[" && classDepth++ == 0)
      classStart = result.size();
    Str composed = normalize(context.arena, letter, unorm2_getNFCInstance);
    Str decomposed = normalize(context.arena, letter, unorm2_getNFDInstance);
    std::string forms = std::string(decomposed) + '|' + std::string(composed) + '|';
    if (composed == decomposed) {
      result += letter;
    } else if (classDepth > 0) {
      result += composed;
      formsInClass += result[classStart + 1] == '^' ? "" : forms;
    } else {
      result += (isQuoted ? "\\E(?:" : "(?:") + forms + std::string(letter) + (isQuoted ? ")\\Q" : ")");
    }
    if (!isQuoted && letter == "]" && classDepth > 0 && --classDepth == 0)
      result.insert(classStart, "(?:" + std::exchange(formsInClass, "")) += ')';
  }
  return context.arena.copy(result);
}
KTRC_BUILTIN(regex_with_canonical_forms, withCanonicalForms, Pure);

} // namespace ktrc
