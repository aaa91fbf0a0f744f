// java.util.Arrays and Collections.
#include "runtime/java/util/collection.h"
#include "runtime/number/java_number.h"
#include "runtime/script/stack.h"
#include "runtime/text/wtf8.h"

#include <algorithm>

namespace ktrc::java {

constexpr Str outOfArray = "ArrayIndexOutOfBoundsException";

/// An item of any array as an object.
static ScriptObject *objectAt(Context &context, const ScriptArray &array, size_t index) {
  Value item = array.items()[index];
  if (array.itemType == Type::Object)
    return objectIn(item);
  Str name = array.className();
  Str boxName = name == "char[]"    ? "java.lang.Character"
                : name == "float[]" ? "java.lang.Float"
                : name == "long[]"  ? "java.lang.Long"
                                    : "java.lang.Number";
  return box(context, item, array.itemType, boxName);
}

Str listText(Context &context, const ScriptArray &items) {
  checkStack();
  TextBuilder text = TextBuilder::start(context.arena, 64);
  text.append(context.arena, '[');
  for (size_t i = 0; i < items.size(); ++i) {
    text.append(context.arena, i > 0 ? ", " : "");
    text.append(context.arena, textOf(context, objectAt(context, items, i)));
  }
  text.append(context.arena, ']');
  return text.finish(context.arena);
}

int32_t listHash(Context &context, const ScriptArray &items) {
  checkStack();
  int32_t hash = 1;
  for (size_t i = 0; i < items.size(); ++i)
    hash = mixHash(hash, hashOf(context, objectAt(context, items, i)));
  return hash;
}

bool haveEqualItems(Context &context, const ScriptArray &a, const ScriptArray &b) {
  checkStack();
  return std::ranges::equal(a.items(), b.items(), [&](const Value &x, const Value &y) {
    return a.itemType == Type::Object ? areEqual(context, objectIn(x), objectIn(y)) : x.integer == y.integer;
  });
}
static int64_t hashOfItems(Context &context, const ScriptArray &items) { return listHash(context, items); }
KTRC_BUILTIN(java_array_text, listText, Reads);
KTRC_BUILTIN(java_array_hash, hashOfItems, Reads);
KTRC_BUILTIN(java_array_equals, haveEqualItems, Reads);

static auto orderOf(Context &context, const ScriptArray &array) {
  return [&context, type = array.itemType](const Value &a, const Value &b) {
    return type == Type::Object   ? compareObjects(context, objectIn(a), objectIn(b)) < 0
           : type == Type::Number ? compareDoubles(a.number, b.number) < 0
                                  : a.integer < b.integer;
  };
}
static void sort(Context &context, ScriptArray &array) {
  std::stable_sort(array.items().begin(), array.items().end(), orderOf(context, array));
}
static void sortRange(Context &context, ScriptArray &array, int64_t from, int64_t to) {
  checkRange(outOfArray, from, to, std::ssize(array));
  std::stable_sort(array.items().begin() + from, array.items().begin() + to, orderOf(context, array));
}
static int64_t binarySearch(Context &context, const ScriptArray &array, Value wanted) {
  auto less = orderOf(context, array);
  std::span<Value> items = array.items();
  auto found = std::lower_bound(items.begin(), items.end(), wanted, less);
  return found == items.end() || less(wanted, *found) ? ~(found - items.begin()) : found - items.begin();
}
static ScriptObject *extreme(Context &context, const ScriptArray &array, bool largest) {
  std::span<Value> items = array.items();
  if (items.empty())
    throwNoSuchElement();
  auto less = orderOf(context, array);
  return objectIn(largest ? *std::ranges::max_element(items, less) : *std::ranges::min_element(items, less));
}
static int64_t frequency(Context &context, const ScriptArray &array, ScriptObject *wanted) {
  return std::ranges::count_if(array.items(),
                               [&](const Value &item) { return areEqual(context, wanted, objectIn(item)); });
}
static void fill(ScriptArray &array, Value item) noexcept { std::ranges::fill(array.items(), item); }
static ScriptArray &copyOfRange(Context &context, const ScriptArray &array, int64_t from, int64_t to) {
  int64_t end = std::min<int64_t>(to, std::ssize(array));
  checkRange(outOfArray, from, end, std::ssize(array));
  ScriptArray &copy = array.slice(context, from, end);
  copy.resize(context, to - from, array.itemType == Type::Object ? Value() : Value::ofInteger(0));
  return copy;
}
KTRC_BUILTIN(java_sort, sort, Mutates);
KTRC_BUILTIN(java_sort_range, sortRange, Mutates);
KTRC_BUILTIN(java_binary_search, binarySearch, Reads);
KTRC_BUILTIN(java_extreme, extreme, Reads);
KTRC_BUILTIN(java_frequency, frequency, Reads);
KTRC_BUILTIN(java_fill, fill, Mutates);
KTRC_BUILTIN(java_copy_of_range, copyOfRange, Reads);

static void copyBetween(ScriptObject *source, int64_t from, ScriptObject *target, int64_t to, int64_t count) {
  auto *sourceArray = dynamic_cast<ScriptArray *>(source), *targetArray = dynamic_cast<ScriptArray *>(target);
  if (!sourceArray || !targetArray || sourceArray->itemType != targetArray->itemType)
    throwJava("java.lang.UnsupportedOperationException",
              "arraycopy takes two arrays of one type; a byte[] must be declared as one");
  checkRange(outOfArray, from, from + count, std::ssize(*sourceArray));
  checkRange(outOfArray, to, to + count, std::ssize(*targetArray));
  if (count > 0)
    std::memmove(&targetArray->items()[to], &sourceArray->items()[from], count * sizeof(Value));
}
KTRC_BUILTIN(java_array_copy, copyBetween, Mutates);

static ScriptArray &widenedBytes(Context &context, Bytes bytes) {
  auto &array = makeObject<ScriptArray>(context, "int[]", Type::Integer);
  for (char byte : bytes.view)
    array.push(context, Value::ofInteger(static_cast<int8_t>(byte)));
  return array;
}
static Bytes copyOfBytes(Context &context, Bytes bytes, int64_t from, int64_t to) {
  checkRange(outOfArray, from, std::min(to, std::ssize(bytes.view)), std::ssize(bytes.view));
  char *copy = context.arena.allocate(to - from);
  std::fill(copy + bytes.view.copy(copy, to - from, from), copy + (to - from), 0);
  return {Str(copy, to - from)};
}
/// The target must be the caller's own, as for `java.bytes_set`.
static void copyBetweenBytes(Bytes source, int64_t from, Bytes target, int64_t to, int64_t count) {
  checkRange(outOfArray, from, from + count, std::ssize(source.view));
  checkRange(outOfArray, to, to + count, std::ssize(target.view));
  std::memmove(const_cast<char *>(target.view.data()) + to, source.view.data() + from, count);
}
static void fillBytes(Bytes target, int64_t byte) noexcept {
  std::fill_n(const_cast<char *>(target.view.data()), target.view.size(), static_cast<char>(byte));
}
KTRC_BUILTIN(java_bytes_move, copyBetweenBytes, Mutates);
KTRC_BUILTIN(java_bytes_fill, fillBytes, Mutates);
KTRC_BUILTIN(java_widened_bytes, widenedBytes, Reads);
KTRC_BUILTIN(java_copy_of_bytes, copyOfBytes, Reads);

#define FOR_ARRAYS_OF(item)                                                                                  \
  "static String toString(" item "[]) = java.array_text($0)\n"                                               \
  "static int hashCode(" item "[]) = java.array_hash($0)\n"                                                  \
  "static boolean equals(" item "[], " item "[]) = java.array_equals($0, $1)\n"                              \
  "static void sort(" item "[]) = java.sort($0)\n"                                                           \
  "static void sort(" item "[], int, int) = java.sort_range($0, $1, $2)\n"                                   \
  "static int binarySearch(" item "[], " item ") = java.binary_search($0, $1)\n"                             \
  "static void fill(" item "[], " item ") = java.fill($0, $1)\n" FOR_COPIES_OF(item)
#define FOR_COPIES_OF(item)                                                                                  \
  "static " item "[] copyOf(" item "[], int) = java.copy_of_range($0, 0, $1)\n"                              \
  "static " item "[] copyOfRange(" item "[], int, int) = java.copy_of_range($0, $1, $2)\n"

// clang-format off
KTRC_JAVA_CLASS(Arrays, "java.util.Arrays", Object,
  FOR_ARRAYS_OF("Object") FOR_ARRAYS_OF("int") FOR_ARRAYS_OF("long") FOR_ARRAYS_OF("char") FOR_ARRAYS_OF("float")
  FOR_ARRAYS_OF("double") FOR_ARRAYS_OF("boolean") FOR_COPIES_OF("String") R"(
  static List asList(Object...) = java.list('java.util.ArrayList', $0)
  static String toString(byte[]) = java.array_text(java.widened_bytes($0))
  static int hashCode(byte[]) = java.array_hash(java.widened_bytes($0))
  static boolean equals(byte[], byte[]) = integer.equal(convert.compare_binary($0, $1), 0)
  static void fill(byte[], byte) = java.bytes_fill($0, $1)
  static byte[] copyOf(byte[], int) = java.copy_of_bytes($0, 0, $1)
  static byte[] copyOfRange(byte[], int, int) = java.copy_of_bytes($0, $1, $2)
)");
// clang-format on

KTRC_JAVA_CLASS(Collections, "java.util.Collections", Object, R"(
  static void sort(List) = java.sort(java.items($0))
  static void reverse(List) = array.reverse(java.items($0))
  static void swap(List, int, int) = java.list_set($0, $1, java.list_set($0, $2, java.list_get($0, $1)))
  static int binarySearch(List, Object) = java.binary_search(java.items($0), $1)
  static Object max(Collection) = java.extreme(java.items($0), true)
  static Object min(Collection) = java.extreme(java.items($0), false)
  static int frequency(Collection, Object) = java.frequency(java.items($0), $1)
  static boolean addAll(Collection, Object...) = java.add_all($0, $1)
  static List emptyList() = java.list('java.util.ArrayList', null:Object)
  static Map emptyMap() = java.map('java.util.HashMap', 0, 16)
  static List singletonList(Object...) = java.list('java.util.ArrayList', $0)
  static List unmodifiableList(List) = $0
  static Set unmodifiableSet(Set) = $0
  static Map unmodifiableMap(Map) = $0
  static List synchronizedList(List) = $0
  static Map synchronizedMap(Map) = $0
)");

} // namespace ktrc::java
