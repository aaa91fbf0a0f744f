// The members of String, StringBuilder and Integer that scripts call in their inner loops.
#include "runtime/digest/hex.h"
#include "runtime/java/lang/charsets.h"
#include "runtime/java/support.h"

namespace ktrc::java {

constexpr Str outOfString = "StringIndexOutOfBoundsException";

static int64_t unitAt(Str text, int64_t index) {
  if (static_cast<size_t>(index) < text.size() && isAscii({text.data(), static_cast<size_t>(index) + 1}))
    return text[index];
  std::optional<char16_t> unit = index < 0 ? std::nullopt : utf16UnitAt(text, index);
  if (!unit)
    throwOutOfBounds(outOfString, index, static_cast<int64_t>(utf16Length(text)));
  return *unit;
}

/// A null end is that of the text.
static Str substring(Context &context, Str text, int64_t from, std::optional<int64_t> end) {
  bool ascii = isAscii(text);
  auto length = static_cast<int64_t>(ascii ? text.size() : utf16Length(text));
  int64_t to = end.value_or(length);
  checkRange(outOfString, from, to, length);
  return ascii ? Str(text.data() + from, to - from) : utf16Substring(context.arena, text, from, to);
}
KTRC_BUILTIN(java_char_at, unitAt, Pure);
KTRC_BUILTIN(java_substring, substring, Pure);

[[gnu::noinline]] static TextBuilder appendedSlowly(Arena &arena, TextBuilder builder, Str text) {
  // Joining a surrogate pair rewrites bytes that an earlier toString may view.
  if (startsWithLowSurrogate(text))
    builder = {const_cast<char *>(arena.copy(builder.view()).data()), builder.size, builder.size};
  appendText(arena, builder, text);
  return builder;
}

/// Never changes what the builder already holds, so its text can be viewed rather than copied.
static TextBuilder append(Context &context, TextBuilder builder, Str text) {
  if (text.size() - 1 >= 16 || builder.size + 16 > builder.capacity ||
      (_mm_movemask_epi8(load16(text.data())) != 0 && startsWithLowSurrogate(text))) [[unlikely]]
    return appendedSlowly(context.arena, builder, text);
  store16(builder.data + builder.size, load16(text.data()));
  builder.size += static_cast<uint32_t>(text.size());
  return builder;
}
static TextBuilder appendBytes(Context &context, TextBuilder builder, Bytes bytes) {
  if (builder.capacity == 0)
    builder = TextBuilder::start(context.arena, bytes.view.size() + 16);
  copyInBlocks(builder.reserve(context.arena, bytes.view.size() + 16), bytes.view);
  builder.size += static_cast<uint32_t>(bytes.view.size());
  return builder;
}
static TextBuilder emptyBuilder(Context &context) noexcept { return TextBuilder::start(context.arena, 0); }
static TextBuilder builderOf(Context &context, Str text) noexcept {
  TextBuilder builder = TextBuilder::start(context.arena, text.size() + 64);
  builder.append(context.arena, text);
  return builder;
}
static Str builtText(TextBuilder builder) noexcept { return builder.view(); }
static Bytes builtBytes(TextBuilder builder) noexcept { return {builder.view()}; }
KTRC_BUILTIN(java_append, append, Reads);
KTRC_BUILTIN(java_append_bytes, appendBytes, Reads);
KTRC_BUILTIN(java_empty_builder, emptyBuilder, Reads);
KTRC_BUILTIN(java_builder_of, builderOf, Reads);
KTRC_BUILTIN(java_built_text, builtText, Reads);
KTRC_BUILTIN(java_built_bytes, builtBytes, Reads);

/// Without leading zeros. A byte's digits are viewed in a table.
static Str hexText(Context &context, int64_t value, int64_t mask) noexcept {
  static constexpr auto ofBytes = [] {
    std::array<char, 512 + overread> digits{};
    for (size_t byte = 0; byte < 256; ++byte) {
      digits[2 * byte] = lowerHexDigits[byte < 16 ? byte : byte >> 4];
      digits[2 * byte + 1] = lowerHexDigits[byte & 0xF];
    }
    return digits;
  }();
  auto bits = static_cast<uint64_t>(value & mask);
  if (bits < 256) {
    const char *digits = &ofBytes[2 * bits];
    // Tells the optimiser that the table is ASCII, so that what takes the text drops its own tests for that.
    if (_mm_movemask_epi8(load16(digits)) != 0)
      __builtin_unreachable();
    return {digits, size_t{1} + (bits >= 16)};
  }
  char *digits = context.arena.allocate(16);
  writeHex(digits, _mm_cvtsi64_si128(static_cast<int64_t>(__builtin_bswap64(bits))));
  return Str(digits, 16).substr(__builtin_clzll(bits) / 4);
}
KTRC_BUILTIN(java_hex_text, hexText, Pure);

static Bytes utf8Of(Context &context, Str text) noexcept {
  return {isAscii(text) ? text : toUtf8(context.arena, text)};
}
static Bytes encoded(Context &context, const Charset &charset, Str text) noexcept {
  return {charset.extendsAscii && isAscii(text) ? text : charset.encoding.encode(context.arena, text)};
}
static Str decoded(Context &context, const Charset &charset, Bytes bytes) noexcept {
  return charset.encoding.decode(context.arena, context.arena.copy(bytes.view));
}
KTRC_BUILTIN(java_encode, encoded, PerRun);
KTRC_BUILTIN(java_decode, decoded, Reads);
KTRC_BUILTIN(java_utf8, utf8Of, Pure);

} // namespace ktrc::java
