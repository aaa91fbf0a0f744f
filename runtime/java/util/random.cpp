// Random, which gives Java's sequence for a seed, and UUID, which travels as its text.
#include "runtime/base/ascii.h"
#include "runtime/digest/hex.h"
#include "runtime/java/support.h"

#include <sys/random.h>

namespace ktrc::java {
namespace {

/// From the kernel, a few hundred bytes at a time.
uint64_t unpredictableBits() {
  thread_local uint64_t pool[32];
  thread_local size_t left = 0;
  if (left == 0 && getentropy(pool, sizeof pool) != 0)
    failWithErrno("read", "random bytes");
  left = (left + std::size(pool) - 1) % std::size(pool);
  return pool[left];
}

/// The generator that Java's documentation prescribes.
struct Random final : Managed<Random> {
  static constexpr uint64_t multiplier = 0x5DEECE66D;

  Str className() const override { return "java.util.Random"; }

  int64_t next(int bits) {
    state = (state * multiplier + 11) & ((uint64_t{1} << 48) - 1);
    return static_cast<int32_t>(state >> (48 - bits));
  }

  uint64_t state = 0;
};

} // namespace

static Random &setSeed(Random &random, int64_t seed) noexcept {
  random.state = seed ^ Random::multiplier;
  return random;
}
static Random &make(Context &context, std::optional<int64_t> seed) {
  return setSeed(makeObject<Random>(context), seed ? *seed : static_cast<int64_t>(unpredictableBits()));
}
static int64_t nextBits(Random &random, int64_t bits) noexcept { return random.next(static_cast<int>(bits)); }
static int64_t nextBelow(Random &random, int64_t bound) {
  if (bound <= 0)
    throwIllegalArgument("bound must be positive");
  if ((bound & (bound - 1)) == 0)
    return bound * random.next(31) >> 31;
  for (;;)
    if (int64_t bits = random.next(31); bits - bits % bound + bound - 1 <= INT32_MAX)
      return bits % bound;
}
static int64_t nextLong(Random &random) noexcept {
  int64_t high = random.next(32) << 32;
  return high + random.next(32);
}
static double nextDouble(Random &random) noexcept {
  int64_t high = random.next(26) << 27;
  return static_cast<double>(high + random.next(27)) * 0x1p-53;
}
static double randomFraction() {
  thread_local Random random = [] {
    Random seeded;
    return setSeed(seeded, static_cast<int64_t>(unpredictableBits()));
  }();
  return nextDouble(random);
}
KTRC_BUILTIN(java_random_new, make, Reads);
KTRC_BUILTIN(java_random_seed, setSeed, Mutates);
KTRC_BUILTIN(java_random_bits, nextBits, Mutates);
KTRC_BUILTIN(java_random_below, nextBelow, Mutates);
KTRC_BUILTIN(java_random_long, nextLong, Mutates);
KTRC_BUILTIN(java_random_double, nextDouble, Mutates);
KTRC_BUILTIN(java_random, randomFraction, Reads);

static Str uuidOf(Context &context, Bytes sixteen, int64_t version) noexcept {
  char bytes[16], digits[32];
  sixteen.view.copy(bytes, sizeof bytes);
  bytes[6] = static_cast<char>((bytes[6] & 0x0F) | version << 4);
  bytes[8] = static_cast<char>((bytes[8] & 0x3F) | 0x80);
  writeHex(digits, load16(bytes));
  char *text = context.arena.allocate(36), *end = text;
  for (size_t i = 0; i < sizeof digits; *end++ = digits[i++])
    if (i >= 8 && i <= 20 && i % 4 == 0)
      *end++ = '-';
  return {text, end};
}
static Str randomUuid(Context &context) {
  uint64_t bits[] = {unpredictableBits(), unpredictableBits()};
  return uuidOf(context, {{reinterpret_cast<const char *>(bits), sizeof bits}}, 4);
}
static Str parseUuid(Context &context, Str text) {
  bool valid = text.size() == 36;
  for (size_t i = 0; valid && i < text.size(); ++i)
    valid = i >= 8 && i <= 23 && i % 5 == 3 ? text[i] == '-'
                                            : hexDigitValue(static_cast<unsigned char>(text[i])) >= 0;
  if (!valid)
    throwIllegalArgument(fmt::format("Invalid UUID string: {}", text));
  return context.arena.copy(asciiLower(text));
}
KTRC_BUILTIN(java_uuid_of, uuidOf, Pure);
KTRC_BUILTIN(java_uuid_random, randomUuid, Reads);
KTRC_BUILTIN(java_uuid_parse, parseUuid, Pure);

KTRC_JAVA_CLASS(Random, "java.util.Random", Object, R"(
  new() = java.random_new(null:Integer)
  new(long) = java.random_new($0)
  void setSeed(long) = java.random_seed($0, $1)
  int nextInt() = java.random_bits($0, 32)
  int nextInt(int) = java.random_below($0, $1)
  long nextLong() = java.random_long($0)
  boolean nextBoolean() = integer.to_boolean(java.random_bits($0, 1))
  float nextFloat() = number.divide(integer.to_number(java.random_bits($0, 24)), 16777216.0)
  double nextDouble() = java.random_double($0)
)");
KTRC_JAVA_CLASS(UUID, "java.util.UUID : Comparable", String, R"(
  static UUID randomUUID() = java.uuid_random()
  static UUID nameUUIDFromBytes(byte[]) = java.uuid_of(digest.md5($0), 3)
  static UUID fromString(String) = java.uuid_parse($0)
  String toString() = $0
)");

} // namespace ktrc::java
