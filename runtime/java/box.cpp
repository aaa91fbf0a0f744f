// Boxes, casts, and the methods of every object.
#include "runtime/java/foreign.h"
#include "runtime/java/support.h"
#include "runtime/number/big_number.h"
#include "runtime/number/java_number.h"
#include "runtime/text/compare.h"
#include "runtime/time/date_format.h"

#include <charconv>
#include <cmath>
#include <typeinfo>

namespace ktrc::java {
namespace {

class BoxedValue final : public Managed<BoxedValue, Box> {
public:
  Str toString(Context &context) override {
    Arena &arena = context.arena;
    switch (storage) {
    case Type::String:
      return value.text();
    case Type::Boolean:
      return arena.copy(value.integer ? "true" : "false");
    case Type::Integer:
      if (name == "java.lang.Character") {
        auto unit = static_cast<char16_t>(value.integer);
        return fromUtf16(arena, {&unit, 1});
      }
      return javaIntegerText(arena, value.integer);
    case Type::Number:
      return isFloat() ? floatText(arena, value.number) : javaNumberText(arena, value.number);
    case Type::BigNumber:
      return big::toString(arena, {value.text()});
    case Type::Date:
      return arena.copy(javaDateText(value.integer));
    case Type::Timestamp:
      return arena.copy(javaTimestampText(Cell<Timestamp>::get(value)));
    default:
      return ScriptObject::toString(context);
    }
  }

  int32_t hashCode(Context &context) override {
    switch (storage) {
    case Type::String:
      return javaHashCode(value.text());
    case Type::Boolean:
      return value.integer ? 1231 : 1237;
    case Type::BigNumber:
      return bigHash(context.arena);
    case Type::Binary:
      return ScriptObject::hashCode(context);
    default:
      if (isFloat())
        return __builtin_bit_cast(int32_t, static_cast<float>(value.number));
      bool isLong = storage != Type::Integer || name == "java.lang.Long";
      return static_cast<int32_t>(isLong ? value.integer ^ value.integer >> 32 : value.integer);
    }
  }

  int compareTo(Context &context, ScriptObject &object) override {
    Box *other = asBox(&object);
    if (!other || other->name != name)
      throwClassCast(object.className(), name);
    const Value &that = other->value;
    switch (storage) {
    case Type::String:
      return compareText(value.text(), that.text());
    case Type::Number:
      return compareDoubles(value.number, that.number);
    case Type::BigNumber:
      return big::compare({value.text()}, {that.text()});
    case Type::Binary:
      return ScriptObject::compareTo(context, object);
    default:
      std::pair mine(value.integer, value.size), theirs(that.integer, that.size);
      return (mine > theirs) - (mine < theirs);
    }
  }

private:
  bool isFloat() const { return name == "java.lang.Float"; }

  /// Java's, as long as the digits fit a long.
  int32_t bigHash(Arena &arena) const {
    BigNumber number{value.text()};
    Digits digits = big::digitsOf(arena, number);
    uint64_t magnitude = 0;
    for (int64_t i = 0; i < digits.count; ++i)
      magnitude = magnitude * 10 + (digits.at(i) - '0');
    int32_t hash =
        big::sign(number) * mixHash(static_cast<int32_t>(magnitude >> 32), static_cast<int32_t>(magnitude));
    return name == "java.math.BigInteger" ? hash : mixHash(hash, big::scale(number));
  }
};

} // namespace

bool Box::equals(Context &, ScriptObject &object) {
  Box *other = asBox(&object);
  if (!other || (other->name.data() != name.data() && other->name != name))
    return false;
  return holdsBytes(storage) ? value.text() == other->value.text()
                             : value.integer == other->value.integer && value.size == other->value.size;
}

ScriptObject *box(Context &context, Value value, Type storage, Str className) noexcept {
  if (value.isNull())
    return nullptr;
  auto &boxed = makeObject<BoxedValue>(context);
  boxed.name = className;
  boxed.storage = storage;
  boxed.value = kept(context, value, storage);
  return &boxed;
}

ScriptObject *boxString(Context &context, Str text) noexcept {
  return box(context, Value::ofText(text), Type::String, "java.lang.String");
}

Box *asBox(ScriptObject *object) noexcept {
  return object && &typeid(*object) == &typeid(BoxedValue) ? static_cast<Box *>(object) : nullptr;
}

Str textOf(Context &context, ScriptObject *object) {
  return object ? object->toString(context) : context.arena.copy("null");
}
int32_t hashOf(Context &context, ScriptObject *object) { return object ? object->hashCode(context) : 0; }
bool areEqual(Context &context, ScriptObject *a, ScriptObject *b) {
  return a == b || (a && b && a->equals(context, *b));
}
int compareObjects(Context &context, ScriptObject *a, ScriptObject *b) {
  if (!a || !b)
    throwNullPointer("a value to compare");
  return a->compareTo(context, *b);
}

Str floatText(Arena &arena, double value) {
  // Java 8 prints a large float as a whole number, rounded by only as many digits as are surely noise.
  if (double size = std::fabs(value); size >= 0x1p24 && size < 0x1p63) {
    int64_t unit = 1;
    while (std::ldexp(static_cast<double>(unit * 10), 25) <= std::ldexp(1.0, std::ilogb(size)))
      unit *= 10;
    int64_t digits = (static_cast<int64_t>(size) + unit / 2) / unit;
    return javaNumberText(arena,
                          std::copysign(static_cast<double>(digits) * static_cast<double>(unit), value));
  }
  if (std::fabs(value) == 0x1p-149)
    return arena.copy(value < 0 ? "-1.4E-45" : "1.4E-45");
  // The fewest digits that identify the float are also the fewest for the double nearest to them.
  char digits[32];
  char *end =
      std::to_chars(digits, digits + sizeof digits, static_cast<float>(value), std::chars_format::scientific)
          .ptr;
  std::from_chars(digits, end, value);
  return javaNumberText(arena, value);
}

static ScriptObject *boxValue(Context &context, Value value, int64_t storage, Str className) noexcept {
  return box(context, value, static_cast<Type>(storage), className);
}
static Value unbox(const Box *boxed) noexcept { return boxed ? boxed->value : Value(); }
KTRC_BUILTIN(java_box, boxValue, Reads);
KTRC_BUILTIN(java_unbox, unbox, Reads);

/// Takes the names of classes, with blanks between them.
static bool isInstance(const ScriptObject *object, Str names) noexcept {
  if (!object)
    return false;
  Str name = object->className();
  for (size_t at = 0; (at = names.find(name, at)) != names.npos; ++at)
    if ((at == 0 || names[at - 1] == ' ') &&
        (at + name.size() == names.size() || names[at + name.size()] == ' '))
      return true;
  return foreignClasses && foreignClasses->isInstance(*object, names.substr(0, names.find(' ')));
}
static ScriptObject *cast(ScriptObject *object, Str names) {
  if (object && !isInstance(object, names))
    throwClassCast(object->className(), names.substr(0, names.find(' ')));
  return object;
}
KTRC_BUILTIN(java_is_instance, isInstance, Reads);
KTRC_BUILTIN(java_cast, cast, Reads);

static int64_t hashCode(Context &context, ScriptObject *object) { return hashOf(context, object); }
static int64_t compare(Context &context, ScriptObject *a, ScriptObject *b) {
  return compareObjects(context, a, b);
}
static Str textOfFloat(Context &context, double value) { return floatText(context.arena, value); }
static Str className(Context &context, const ScriptObject &object) noexcept {
  return context.arena.copy(object.className());
}
static Str simpleName(Str name) noexcept { return name.substr(name.rfind('.') + 1); }
KTRC_BUILTIN(java_text, textOf, Reads);
KTRC_BUILTIN(java_equals, areEqual, Reads);
KTRC_BUILTIN(java_hash_code, hashCode, Reads);
KTRC_BUILTIN(java_compare, compare, Reads);
KTRC_BUILTIN(java_float_text, textOfFloat, Pure);
KTRC_BUILTIN(java_class_name, className, Reads);
KTRC_BUILTIN(java_simple_name, simpleName, Pure);

static const Box &numberIn(ScriptObject *object) {
  if (!object)
    throwNullPointer("the number");
  const Box *boxed = asBox(object);
  if (!boxed || boxed->storage < Type::Integer || boxed->storage > Type::BigNumber)
    throwClassCast(object->className(), "java.lang.Number");
  return *boxed;
}
static double doubleValue(Context &context, ScriptObject *object) {
  const Box &number = numberIn(object);
  if (number.storage == Type::BigNumber)
    return big::toDouble(context.arena, {number.value.text()});
  return number.storage == Type::Number ? number.value.number : static_cast<double>(number.value.integer);
}
static int64_t longValue(Context &context, ScriptObject *object) {
  const Box &number = numberIn(object);
  if (number.storage == Type::BigNumber)
    return big::toInteger(context.arena, {number.value.text()});
  return number.storage == Type::Number ? truncateToLong(number.value.number) : number.value.integer;
}
KTRC_BUILTIN(java_double_value, doubleValue, Reads);
KTRC_BUILTIN(java_long_value, longValue, Reads);

KTRC_JAVA_CLASS(Object, "java.lang.Object", Object, R"(
  new() = struct.new($class, '')
  String toString() = java.text($0)
  int hashCode() = java.hash_code($0)
  boolean equals(Object) = java.equals($0, $1)
  Class getClass() = java.class_name($0)
)");
KTRC_JAVA_CLASS(Class, "java.lang.Class", String, R"(
  String getName() = $0
  String getSimpleName() = java.simple_name($0)
  String toString() = string.concat('class ', $0)
)");
KTRC_JAVA_CLASS(Comparable, "java.lang.Comparable", Object, "int compareTo(Object) = java.compare($0, $1)");
KTRC_JAVA_CLASS(Number, "java.lang.Number", Object, R"(
  double doubleValue() = java.double_value($0)
  float floatValue() = java.to_float(java.double_value($0))
  long longValue() = java.long_value($0)
  int intValue() = java.to_int(java.long_value($0))
  short shortValue() = java.to_short(java.long_value($0))
  byte byteValue() = java.to_byte(java.long_value($0))
)");
KTRC_JAVA_CLASS(Objects, "java.util.Objects", Object, R"(
  static boolean equals(Object, Object) = java.equals($0, $1)
  static int hashCode(Object) = java.hash_code($0)
  static String toString(Object) = java.text($0)
  static String toString(Object, String?) = value.select(value.is_null($0), $1, java.text($0))
  static boolean isNull(Object) = value.is_null($0)
  static boolean nonNull(Object) = value.is_present($0)
  static Object requireNonNull(Object) = java.present($0)
)");

} // namespace ktrc::java
