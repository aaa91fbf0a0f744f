// The data behind an Encoding. generate_tables.py writes it from charsets.tsv.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace ktrc {

enum class Scheme : uint8_t { Utf8, Utf16, Utf32, SingleByte, MultiByte, EucJp, Gb18030 };

/// What a table holds for a code that means nothing.
constexpr char16_t unassigned = 0xFFFD;

struct Charset {
  std::string_view name;
  /// In lower case, each between blanks.
  std::string_view aliases;
  Scheme scheme;
  bool extendsAscii = false;
  bool isBigEndian = false;
  bool writesMark = false;
  /// A single-byte charset's character for each byte, and its bytes in the order of their characters.
  const char16_t *characters = nullptr;
  const char *sortedBytes = nullptr;
  /// A multi-byte charset's position among the large tables.
  uint8_t table = 0;
};

struct MultiByteTable {
  /// The character for each byte from 0x80 that stands alone.
  const char16_t *singles;
  /// The character for each code from 0x8000. EUC-JP's three-byte codes drop the first byte and bit 7.
  const char16_t *doubles;
  /// Pairs of a character and its code, where the first code that decodes to it is not the one to write.
  std::u16string_view preferred;
  /// GB18030's four-byte codes: pairs of an ordinal and a character, each of which starts a run.
  std::u16string_view runs;
};

std::span<const Charset> allCharsets();

} // namespace ktrc

/// Null unless the executable was linked with it.
extern "C" [[gnu::weak]] const ktrc::MultiByteTable ktrc_multi_byte_tables[];
