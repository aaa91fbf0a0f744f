#include "runtime/text/character.h"

#include <unicode/uchar.h>

namespace ktrc {

bool isKnownToJava(char32_t c) noexcept {
  UVersionInfo age;
  u_charAge(static_cast<UChar32>(c), age);
  return age[0] != 0 && age[0] * 10 + age[1] <= 62;
}

static bool hasCategory(char32_t c, uint32_t categories) {
  return (U_GET_GC_MASK(c) & categories) != 0 && (c < 0x250 || isKnownToJava(c));
}

bool isLetter(char32_t c) noexcept { return hasCategory(c, U_GC_L_MASK); }
bool isDigit(char32_t c) noexcept { return hasCategory(c, U_GC_ND_MASK); }
bool isCased(char32_t c) noexcept { return hasCategory(c, U_GC_LC_MASK); }
bool isCombiningMark(char32_t c) noexcept { return hasCategory(c, U_GC_M_MASK); }

} // namespace ktrc
