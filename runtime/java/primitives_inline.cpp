// Casts between primitives, checks, and byte arrays.
#include "runtime/java/support.h"
#include "runtime/number/java_number.h"

#include <algorithm>

namespace ktrc::java {

template <class Narrow>
static int64_t wrapTo(int64_t value) noexcept {
  return static_cast<Narrow>(value);
}
static double toFloat(double value) noexcept { return static_cast<float>(value); }
static int64_t truncateToInt(double value) noexcept {
  return std::clamp<int64_t>(truncateToLong(value), INT32_MIN, INT32_MAX);
}
KTRC_BUILTIN(java_to_int, wrapTo<int32_t>, Pure);
KTRC_BUILTIN(java_to_short, wrapTo<int16_t>, Pure);
KTRC_BUILTIN(java_to_char, wrapTo<uint16_t>, Pure);
KTRC_BUILTIN(java_to_byte, wrapTo<int8_t>, Pure);
KTRC_BUILTIN(java_to_float, toFloat, Pure);
KTRC_BUILTIN(java_truncate_to_int, truncateToInt, Pure);

static int64_t scriptWhole(double value) {
  if (!(std::fabs(value) <= 0x1p63)) [[unlikely]]
    fail("cannot convert {} to a whole number", value);
  return truncateToLong(value);
}
static int64_t scriptWithin(int64_t value, int64_t least, int64_t most) {
  if (value < least || value > most) [[unlikely]]
    fail("cannot convert {} to a Java number from {} to {}", +value, +least, +most);
  return value;
}
KTRC_BUILTIN(java_script_whole, scriptWhole, Pure);
KTRC_BUILTIN(java_script_within, scriptWithin, Pure);

static Value present(Value value) {
  if (value.isNull()) [[unlikely]]
    throwNullPointer("a required value");
  return value;
}
static void throwNull(Str what) { throwNullPointer(what); }
static void checkArrayIndex(int64_t index, int64_t length) {
  checkIndex("ArrayIndexOutOfBoundsException", index, length);
}
static void checkLength(int64_t length) {
  if (length < 0)
    throwJava("java.lang.NegativeArraySizeException", "an array cannot have a negative length");
}
KTRC_BUILTIN(java_present, present, Pure);
KTRC_BUILTIN(java_throw_null, throwNull, Pure);
KTRC_BUILTIN(java_check_index, checkArrayIndex, Pure);
KTRC_BUILTIN(java_check_length, checkLength, Pure);

static Str booleanText(bool value) noexcept {
  static constexpr char words[9 + overread] = "truefalse";
  return value ? Str(words, 4) : Str(words + 4, 5);
}
KTRC_BUILTIN(java_boolean_text, booleanText, Pure);

static int64_t lengthOfBytes(Bytes bytes) noexcept { return std::ssize(bytes.view); }
static int64_t getByte(Bytes bytes, int64_t index) noexcept { return static_cast<int8_t>(bytes.view[index]); }
static void setByte(Bytes bytes, int64_t index, int64_t value) noexcept {
  const_cast<char *>(bytes.view.data())[index] = static_cast<char>(value);
}
static Bytes copyBytes(Context &context, Bytes bytes) noexcept { return {context.arena.copy(bytes.view)}; }
static Bytes newBytes(Context &context, int64_t length) noexcept {
  char *data = context.arena.allocate(length);
  return {{data, std::fill_n(data, length, 0)}};
}
static Bytes bytesOf(Context &context, std::span<const Value> items) noexcept {
  char *data = context.arena.allocate(items.size());
  for (size_t i = 0; i < items.size(); ++i)
    data[i] = static_cast<char>(items[i].integer);
  return {{data, items.size()}};
}
static Bytes sliceOfBytes(Bytes bytes, int64_t from, int64_t count) {
  checkRange("ArrayIndexOutOfBoundsException", from, from + count, std::ssize(bytes.view));
  return {bytes.view.substr(from, count)};
}
KTRC_BUILTIN(java_bytes_length, lengthOfBytes, Pure);
KTRC_BUILTIN(java_bytes_get, getByte, Reads);
KTRC_BUILTIN(java_bytes_set, setByte, Mutates);
KTRC_BUILTIN(java_bytes_copy, copyBytes, Reads);
KTRC_BUILTIN(java_bytes_new, newBytes, Reads);
KTRC_BUILTIN(java_bytes_of, bytesOf, Reads);
KTRC_BUILTIN(java_bytes_slice, sliceOfBytes, Pure);

} // namespace ktrc::java
