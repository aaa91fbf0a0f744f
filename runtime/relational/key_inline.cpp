// The built-ins that make keys, one field at a time. See key.h.
#include "runtime/base/builtin.h"
#include "runtime/relational/key.h"

namespace ktrc {

static TextBuilder startKey(Context &context) noexcept { return TextBuilder::start(context.arena, 96); }
static Bytes finishKey(Context &context, TextBuilder key) noexcept { return {key.finish(context.arena)}; }
static bool equalKeys(Bytes a, Bytes b) noexcept { return equalText(a.view, b.view); }
KTRC_BUILTIN(key_start, startKey, Reads);
KTRC_BUILTIN(key_finish, finishKey, Reads);
KTRC_BUILTIN(key_equal, equalKeys, Pure);

/// `encode` writes a value that is not null, in at most `room` bytes.
template <class Encode>
[[gnu::always_inline]] static TextBuilder addField(Context &context, TextBuilder key, Value value,
                                                   bool descending, size_t room, Encode encode) {
  char *start = key.reserve(context.arena, room), *end = start + 1;
  if (value.isNull())
    *start = NullTag;
  else
    end = encode(start);
  if (descending)
    for (char *at = start; at < end; at += 16)
      store16(at, _mm_xor_si128(load16(at), _mm_set1_epi8(-1)));
  key.size += end - start;
  return key;
}

/// Also takes a Boolean.
static TextBuilder addInteger(Context &context, TextBuilder key, Value value, bool descending) noexcept {
  return addField(context, key, value, descending, largestKeyInteger,
                  [&](char *to) { return encodeKeyInteger(to, value.integer); });
}

static TextBuilder addNumber(Context &context, TextBuilder key, Value value, bool descending) noexcept {
  return addField(context, key, value, descending, 9, [&](char *to) {
    *to = NumberTag;
    uint64_t bytes = __builtin_bswap64(rankOfNumber(value.number));
    std::memcpy(to + 1, &bytes, 8);
    return to + 9;
  });
}

static TextBuilder addInstant(Context &context, TextBuilder key, Value value, bool descending) noexcept {
  return addField(context, key, value, descending, 1 + 2 * largestKeyInteger, [&](char *to) {
    *to = InstantTag;
    return encodeKeyInteger(encodeKeyInteger(to + 1, value.integer), value.size);
  });
}

static __m128i isWithin(__m128i bytes, uint8_t lowest, uint8_t highest) {
  __m128i shifted = _mm_sub_epi8(bytes, _mm_set1_epi8(static_cast<char>(lowest)));
  return _mm_cmpeq_epi8(_mm_min_epu8(shifted, _mm_set1_epi8(static_cast<char>(highest - lowest))), shifted);
}

template <bool ignoresCase>
static TextBuilder addString(Context &context, TextBuilder key, Value text, bool descending) noexcept {
  return addField(context, key, text, descending, 2 + 2 * size_t{text.size}, [&](char *to) {
    *to++ = StringTag;
    char *end = to + text.size;
#pragma clang loop unroll(disable)
    for (size_t at = 0; at < text.size; at += 16) {
      __m128i bytes = load16(text.data + at);
      __m128i lowering = _mm_and_si128(isWithin(bytes, 'A', 'Z'), _mm_set1_epi8(ignoresCase ? 'a' - 'A' : 0));
      store16(to + at, _mm_or_si128(bytes, lowering));
      unsigned isUsual = _mm_movemask_epi8(isWithin(bytes, 2, ignoresCase ? 0x7F : 0xEC));
      if (static_cast<size_t>(__builtin_ctz(~isUsual)) < std::min<size_t>(16, text.size - at)) [[unlikely]] {
        end = ignoresCase ? encodeFoldedKeyText(to, text.text()) : encodeUnusualKeyText(to, text.text());
        break;
      }
    }
    *end = 0;
    return end + 1;
  });
}

/// Takes a field that another built-in has encoded.
static TextBuilder addEncoded(Context &context, TextBuilder key, Value field, bool descending) noexcept {
  return addField(context, key, field, descending, 1 + size_t{field.size},
                  [&](char *to) { return copyInBlocks(to, field.text()); });
}

KTRC_BUILTIN(key_add_integer, addInteger, Reads);
KTRC_BUILTIN(key_add_number, addNumber, Reads);
KTRC_BUILTIN(key_add_instant, addInstant, Reads);
KTRC_BUILTIN(key_add_string, addString<false>, Reads);
KTRC_BUILTIN(key_add_folded_string, addString<true>, Reads);
KTRC_BUILTIN(key_add_encoded, addEncoded, Reads);

/// Puts a key and the bytes of a value into one Binary, so that the least or greatest can be picked.
static std::optional<Bytes> attach(Context &context, Bytes key, Value value) noexcept {
  if (value.isNull())
    return std::nullopt;
  auto keySize = static_cast<uint32_t>(key.view.size());
  char *start = context.arena.allocate(size_t{4} + keySize + value.size);
  std::memcpy(start, &keySize, 4);
  return Bytes{{start, copyInBlocks(copyInBlocks(start + 4, key.view), value.text())}};
}
static Value detach(Bytes ranked) noexcept {
  return Value::ofText({attachedKey(ranked.view).end(), ranked.view.end()});
}
KTRC_BUILTIN(key_attach, attach, Pure);
KTRC_BUILTIN(key_detach, detach, Pure);

} // namespace ktrc
