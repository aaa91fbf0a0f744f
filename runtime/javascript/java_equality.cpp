// `==` between two of Java's objects.
#include "runtime/base/builtin.h"
#include "runtime/java/box.h"
#include "runtime/javascript/numbers.h"

namespace ktrc::javascript {

static bool isNumeric(const java::Box &box) {
  return box.storage >= Type::Integer && box.storage <= Type::BigNumber;
}

static bool javaEqual(Context &context, ScriptObject &a, ScriptObject &b) {
  java::Box *left = java::asBox(&a), *right = java::asBox(&b);
  if (!left || !right || left->storage == Type::Date || left->storage == Type::Timestamp)
    return &a == &b;
  if (isNumeric(*left) || isNumeric(*right))
    return textNumber(a.toString(context)) == textNumber(b.toString(context));
  return a.equals(context, b);
}
KTRC_BUILTIN(js_java_equal, javaEqual, Reads);

} // namespace ktrc::javascript
