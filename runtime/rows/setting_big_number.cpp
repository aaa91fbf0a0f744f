// A BigNumber in a setting. It is apart from the whole numbers so that those do not link the arithmetic.
#include "runtime/base/builtin.h"
#include "runtime/base/error.h"
#include "runtime/number/big_number.h"

namespace ktrc {

static BigNumber requiredBigNumber(Context &context, Str text, Str subject) {
  std::optional<BigNumber> value = big::parse(context.arena, text);
  if (!value)
    fail("{} must be a number such as 1234.5, but is [{}]", subject, text);
  return *value;
}
KTRC_BUILTIN(setting_big_number, requiredBigNumber, Pure);

} // namespace ktrc
