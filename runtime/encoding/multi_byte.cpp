// The East Asian charsets. Only decoding tables are stored; one for encoding is derived at its first use.
#include "runtime/encoding/codecs.h"

#include <array>
#include <mutex>
#include <vector>

namespace ktrc {

// GB18030 numbers its four-byte codes. These are the ordinals past the basic plane and of U+10000.
static constexpr uint32_t basicPlaneEnd = 39420;
static constexpr uint32_t supplementaryStart = 189000;

static Decoded decodeFourBytes(const MultiByteTable &table, const uint8_t *bytes) {
  if (bytes[0] == 0x80 || bytes[2] < 0x81 || bytes[2] == 0xFF || bytes[3] < '0' || bytes[3] > '9')
    return {Decoded::invalid, 1};
  uint32_t ordinal =
      (((bytes[0] - 0x81) * 10 + (bytes[1] - '0')) * 126 + (bytes[2] - 0x81)) * 10 + (bytes[3] - '0');
  if (ordinal >= supplementaryStart && ordinal < supplementaryStart + 0x100000)
    return {ordinal - supplementaryStart + 0x10000, 4};
  if (ordinal >= basicPlaneEnd)
    return {Decoded::invalid, 4};
  size_t run = table.runs.size() - 2;
  while (table.runs[run] > ordinal)
    run -= 2;
  return {table.runs[run + 1] + ordinal - table.runs[run], 4};
}

static char *encodeFourBytes(const MultiByteTable &table, char32_t character, char *out) {
  uint32_t ordinal = character - 0x10000 + supplementaryStart;
  for (size_t run = 0; character < 0x10000 && run < table.runs.size() && table.runs[run + 1] <= character;
       run += 2)
    ordinal = table.runs[run] + character - table.runs[run + 1];
  for (uint32_t byte :
       {0x81 + ordinal / 12600, '0' + ordinal / 1260 % 10, 0x81 + ordinal / 10 % 126, '0' + ordinal % 10})
    *out++ = static_cast<char>(byte);
  return out;
}

Decoded decodeMultiByte(const Charset &charset, const uint8_t *bytes, size_t size) {
  const MultiByteTable &table = ktrc_multi_byte_tables[charset.table];
  if (bytes[0] < 0x80)
    return {bytes[0], 1};
  if (char16_t single = table.singles[bytes[0] - 0x80]; single != unassigned)
    return {single, 1};
  if (size < 2)
    return {};
  if (charset.scheme == Scheme::Gb18030 && bytes[1] >= '0' && bytes[1] <= '9')
    return size < 4 ? Decoded{} : decodeFourBytes(table, bytes);
  // An ASCII byte that completes no character stands for itself, so that no separator is swallowed.
  Decoded invalid = {Decoded::invalid, bytes[1] < 0x80 ? 1U : 2U};
  uint32_t code = bytes[0] << 8 | bytes[1];
  uint32_t length = 2;
  if (charset.scheme == Scheme::EucJp && bytes[1] < 0x80)
    return invalid;
  if (charset.scheme == Scheme::EucJp && bytes[0] == 0x8F) {
    if (size < 3)
      return {};
    if (bytes[2] < 0x80)
      return invalid;
    code = bytes[1] << 8 | (bytes[2] & 0x7F);
    length = 3;
  }
  char16_t character = table.doubles[code - 0x8000];
  return character == unassigned ? invalid : Decoded{character, length};
}

MultiByteEncoder::MultiByteEncoder(const Charset &charset)
    : scheme(charset.scheme), table(ktrc_multi_byte_tables[charset.table]) {
  struct Inverse {
    std::once_flag made;
    std::vector<uint16_t> codes;
  };
  static std::array<Inverse, 32> inverses;
  Inverse &inverse = inverses.at(charset.table);
  std::call_once(inverse.made, [&] {
    inverse.codes.resize(0x10000);
    for (uint16_t code = 0xFFFF; code >= 0x8000; --code)
      inverse.codes[table.doubles[code - 0x8000]] = code;
    for (uint16_t code = 0xFF; code >= 0x80; --code)
      inverse.codes[table.singles[code - 0x80]] = code;
    inverse.codes[unassigned] = 0;
    for (size_t i = 0; i < table.preferred.size(); i += 2)
      inverse.codes[table.preferred[i]] = table.preferred[i + 1];
  });
  codes = inverse.codes.data();
}

char *MultiByteEncoder::operator()(char32_t character, char *out) const {
  uint16_t code = character < 0x10000 ? codes[character] : 0;
  if (code == 0 && scheme == Scheme::Gb18030)
    return encodeFourBytes(table, character, out);
  if (scheme == Scheme::EucJp && code > 0xFF && !(code & 0x80)) {
    *out++ = '\x8F';
    code |= 0x80;
  }
  if (code > 0xFF)
    *out++ = static_cast<char>(code >> 8);
  *out++ = code ? static_cast<char>(code) : '?';
  return out;
}

} // namespace ktrc
