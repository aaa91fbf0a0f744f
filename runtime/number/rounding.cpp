#include "runtime/number/rounding.h"

#include "runtime/base/error.h"

namespace ktrc {

Rounding roundingNumbered(int64_t number) {
  if (number < static_cast<int>(Rounding::HalfCeiling) || number > static_cast<int>(Rounding::Unnecessary))
    fail("{} is no rounding mode; the modes are -1 to 7", number);
  return static_cast<Rounding>(number);
}

bool roundsAway(Rounding mode, bool negative, int versusHalf, bool isOdd) {
  switch (mode) {
  case Rounding::Up:
    return true;
  case Rounding::Down:
    return false;
  case Rounding::Ceiling:
    return !negative;
  case Rounding::Floor:
    return negative;
  case Rounding::HalfUp:
    return versusHalf >= 0;
  case Rounding::HalfDown:
    return versusHalf > 0;
  case Rounding::HalfCeiling:
    return versusHalf > 0 || (versusHalf == 0 && !negative);
  case Rounding::HalfEven:
    return versusHalf > 0 || (versusHalf == 0 && isOdd);
  case Rounding::Unnecessary:
    break;
  }
  fail("rounding is necessary, but the rounding mode forbids it");
}

} // namespace ktrc
