#include "runtime/system/random.h"

#include "runtime/base/builtin.h"
#include "runtime/base/error.h"
#include "runtime/time/time_zone.h"

#include <atomic>
#include <charconv>

#include <sys/random.h>

namespace ktrc {

static uint64_t randomBits() {
  // The kernel never cuts short a request of this size.
  thread_local std::array<uint64_t, 32> words;
  thread_local size_t left = 0;
  if (left == 0) {
    if (getrandom(words.data(), sizeof words, 0) != sizeof words)
      failWithErrno("get random bytes from", "the kernel");
    left = words.size();
  }
  return words[--left];
}

static Str printUuid(Arena &arena, uint64_t high, uint64_t version) {
  constexpr size_t size = 36;
  uint64_t low = randomBits() >> 2 | uint64_t{1} << 63;
  char *text = arena.allocate(size);
  fmt::format_to(text, "{:08x}-{:04x}-{:x}{:03x}-{:04x}-{:012x}", high >> 32, high >> 16 & 0xFFFF, version,
                 high & 0xFFF, low >> 48, low << 16 >> 16);
  return {text, size};
}

Str randomUuid(Arena &arena) { return printUuid(arena, randomBits(), 4); }

static Str uuid4(Context &context) { return randomUuid(context.arena); }

/// Version 1, with random bits in place of a network address.
static Str timeUuid(Context &context) {
  constexpr uint64_t ticksTo1970 = 0x01B21DD213814000, ticksPerMilli = 10'000;
  static std::atomic<uint64_t> count = 0;
  uint64_t ticks = ticksTo1970 + currentMillis() * ticksPerMilli + count++ % ticksPerMilli;
  return printUuid(context.arena, ticks << 32 | (ticks >> 32 & 0xFFFF) << 16 | ticks >> 48, 1);
}

static double fraction() { return static_cast<double>(randomBits() >> 11) * 0x1p-53; }
static int64_t integer() { return static_cast<int32_t>(randomBits()); }

static Str word(Context &context) {
  constexpr size_t longest = 13;
  char *text = context.arena.allocate(longest);
  return {text, std::to_chars(text, text + longest, randomBits() >> 1, 32).ptr};
}

static Str hexDigits(Context &context, int64_t count) {
  char *text = context.arena.allocate(count + 16);
  for (int64_t at = 0; at < count; at += 16)
    fmt::format_to(text + at, "{:016x}", randomBits());
  return {text, static_cast<size_t>(count)};
}

KTRC_BUILTIN(random_fraction, fraction, Reads);
KTRC_BUILTIN(random_integer, integer, Reads);
KTRC_BUILTIN(random_word, word, Reads);
KTRC_BUILTIN(random_time_uuid, timeUuid, Reads);
KTRC_BUILTIN(random_uuid, uuid4, Reads);
KTRC_BUILTIN(random_hex, hexDigits, Reads);

} // namespace ktrc
