// The arithmetic, logic and null handling that other built-ins are glued together with.
#include "runtime/base/builtin.h"

#include <cstring>

namespace ktrc {

static bool isNull(Value value) noexcept { return value.isNull(); }
static bool isPresent(Value value) noexcept { return !value.isNull(); }
static Value orElse(Value value, Value fallback) noexcept { return value.isNull() ? fallback : value; }
static Value select(std::optional<bool> condition, Value then, Value otherwise) noexcept {
  return condition.value_or(false) ? then : otherwise;
}
/// Gives the same bits another type, such as a Date's milliseconds as an Integer.
static Value reinterpret(Value value) noexcept { return value; }
KTRC_BUILTIN(value_is_null, isNull, Pure);
KTRC_BUILTIN(value_is_present, isPresent, Pure);
KTRC_BUILTIN(value_or_else, orElse, Pure);
KTRC_BUILTIN(value_select, select, Pure);
KTRC_BUILTIN(value_reinterpret, reinterpret, Pure);

template <class T>
struct Arithmetic {
  static T add(T a, T b) noexcept { return a + b; }
  static T subtract(T a, T b) noexcept { return a - b; }
  static T multiply(T a, T b) noexcept { return a * b; }
  static bool equal(T a, T b) noexcept { return a == b; }
  static bool less(T a, T b) noexcept { return a < b; }
  static bool lessOrEqual(T a, T b) noexcept { return a <= b; }
};
KTRC_BUILTIN(integer_add, Arithmetic<int64_t>::add, Pure);
KTRC_BUILTIN(integer_subtract, Arithmetic<int64_t>::subtract, Pure);
KTRC_BUILTIN(integer_multiply, Arithmetic<int64_t>::multiply, Pure);
KTRC_BUILTIN(integer_equal, Arithmetic<int64_t>::equal, Pure);
KTRC_BUILTIN(integer_less, Arithmetic<int64_t>::less, Pure);
KTRC_BUILTIN(integer_less_or_equal, Arithmetic<int64_t>::lessOrEqual, Pure);
KTRC_BUILTIN(number_add, Arithmetic<double>::add, Pure);
KTRC_BUILTIN(number_subtract, Arithmetic<double>::subtract, Pure);
KTRC_BUILTIN(number_multiply, Arithmetic<double>::multiply, Pure);
KTRC_BUILTIN(number_equal, Arithmetic<double>::equal, Pure);
KTRC_BUILTIN(number_less, Arithmetic<double>::less, Pure);
KTRC_BUILTIN(number_less_or_equal, Arithmetic<double>::lessOrEqual, Pure);

static bool negate(bool value) noexcept { return !value; }
static bool conjunction(bool a, bool b) noexcept { return a && b; }
static bool disjunction(bool a, bool b) noexcept { return a || b; }
KTRC_BUILTIN(boolean_not, negate, Pure);
KTRC_BUILTIN(boolean_and, conjunction, Pure);
KTRC_BUILTIN(boolean_or, disjunction, Pure);

} // namespace ktrc
