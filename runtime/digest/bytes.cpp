// Bytes as text, and back: hexadecimal, decimal and Base64.
#include "runtime/base/builtin.h"
#include "runtime/base/error.h"
#include "runtime/digest/hex.h"
#include "runtime/text/units.h"

#include <charconv>

namespace ktrc {

/// A null adds nothing.
static Bytes concat(Context &context, std::span<const Value> parts) {
  size_t size = 0;
  for (const Value &part : parts)
    size += part.size;
  TextBuilder whole = TextBuilder::start(context.arena, 0);
  char *end = whole.reserve(context.arena, size);
  for (const Value &part : parts)
    end = copyInBlocks(end, part.text());
  return {{whole.data, size}};
}
KTRC_BUILTIN(bytes_concat, concat, Pure);

static Str hexOfBytes(Context &context, Bytes bytes) { return toHex(context.arena, bytes.view); }
/// Such as `144-1-80`.
static Str decimalsOfBytes(Context &context, Bytes bytes) {
  TextBuilder text = TextBuilder::start(context.arena, 0);
  char *end = text.reserve(context.arena, 4 * bytes.view.size());
  for (unsigned char byte : bytes.view) {
    if (end != text.data)
      *end++ = '-';
    end = std::to_chars(end, end + 3, byte).ptr;
  }
  return {text.data, end};
}
KTRC_BUILTIN(bytes_to_hex, hexOfBytes, Pure);
KTRC_BUILTIN(bytes_to_decimals, decimalsOfBytes, Pure);

/// Calls `take` with each group of digits. Groups are counted from the end, so the first may be short.
template <class Take>
static void readHexGroups(Str hex, size_t groupSize, Take take) {
  unsigned value = 0;
  for (size_t at = 0; at < hex.size(); ++at) {
    int digit = hexDigitValue(static_cast<unsigned char>(hex[at]));
    if (digit < 0)
      fail("`{}` is not hexadecimal: character {} is no digit", hex, at + 1);
    value = value << 4 | digit;
    if ((hex.size() - at - 1) % groupSize == 0)
      take(std::exchange(value, 0));
  }
}

static Bytes bytesOfHex(Context &context, Str hex) {
  TextBuilder bytes = TextBuilder::start(context.arena, hex.size() / 2 + 1);
  readHexGroups(hex, 2, [&](unsigned byte) { bytes.append(context.arena, static_cast<char>(byte)); });
  return {bytes.finish(context.arena)};
}
KTRC_BUILTIN(bytes_from_hex, bytesOfHex, Pure);

/// Upper-case digits for each UTF-16 unit: four, or two for only its low byte.
static Str hexOfUnits(Context &context, Str text, int64_t digitsPerUnit) {
  TextBuilder hex = TextBuilder::start(context.arena, 2 * text.size());
  for (UnitReader units(text); !units.atEnd();) {
    char16_t unit = units.next();
    for (int shift = digitsPerUnit == 2 ? 4 : 12; shift >= 0; shift -= 4)
      hex.append(context.arena, upperHexDigits[unit >> shift & 0xF]);
  }
  return hex.finish(context.arena);
}
static Str unitsOfHex(Context &context, Str hex, int64_t digitsPerUnit) {
  TextBuilder text = TextBuilder::start(context.arena, hex.size() + 4);
  readHexGroups(hex, digitsPerUnit == 2 ? 2 : 4,
                [&](unsigned unit) { appendCodePoint(context.arena, text, unit); });
  return text.finish(context.arena);
}
KTRC_BUILTIN(string_units_to_hex, hexOfUnits, Pure);
KTRC_BUILTIN(string_units_from_hex, unitsOfHex, Pure);

constexpr Str base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// Padded, and on one line.
static Str base64OfBytes(Context &context, Bytes bytes) {
  TextBuilder text = TextBuilder::start(context.arena, 0);
  char *end = text.reserve(context.arena, (bytes.view.size() + 2) / 3 * 4);
  for (size_t at = 0; at < bytes.view.size(); at += 3) {
    Str group = bytes.view.substr(at, 3);
    unsigned bits = 0;
    for (size_t i = 0; i < group.size(); ++i)
      bits |= static_cast<unsigned char>(group[i]) << (16 - 8 * i);
    for (size_t i = 0; i < 4; ++i)
      *end++ = i <= group.size() ? base64Digits[bits >> (18 - 6 * i) & 0x3F] : '=';
  }
  return {text.data, end};
}

/// Takes the URL alphabet too, and skips blanks and line breaks. Padding is optional.
static Bytes bytesOfBase64(Context &context, Str text) {
  static constexpr auto values = [] {
    std::array<int8_t, 256> table;
    table.fill(-1);
    for (int8_t value = 0; char digit : base64Digits)
      table[digit] = value++;
    table['-'] = table['+'];
    table['_'] = table['/'];
    return table;
  }();
  TextBuilder bytes = TextBuilder::start(context.arena, text.size());
  unsigned bits = 0, bitCount = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    auto c = static_cast<unsigned char>(text[at]);
    if (values[c] >= 0) {
      bits = bits << 6 | values[c];
      if ((bitCount += 6) >= 8)
        bytes.append(context.arena, static_cast<char>(bits >> (bitCount -= 8)));
    } else if (c == '=') {
      bitCount = 0;
    } else if (c > ' ') {
      fail("the text is not Base64: character {} is no digit", at + 1);
    }
  }
  return {bytes.finish(context.arena)};
}
KTRC_BUILTIN(bytes_to_base64, base64OfBytes, Pure);
KTRC_BUILTIN(bytes_from_base64, bytesOfBase64, Pure);

} // namespace ktrc
