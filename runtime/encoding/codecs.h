// One character at a time, for each family of charsets. encoding.cpp runs the loops around these.
#pragma once

#include "runtime/encoding/charset.h"

namespace ktrc {

struct Decoded {
  static constexpr char32_t invalid = ~char32_t{0};

  char32_t character;
  /// The bytes taken. Zero when more are needed to tell.
  uint32_t size;
};

/// Takes at least one byte.
Decoded decodeMultiByte(const Charset &charset, const uint8_t *bytes, size_t size);

class MultiByteEncoder {
public:
  explicit MultiByteEncoder(const Charset &charset);
  /// Writes a character outside ASCII, or `?`, and returns the end.
  char *operator()(char32_t character, char *out) const;

private:
  Scheme scheme;
  const MultiByteTable &table;
  const uint16_t *codes;
};

} // namespace ktrc
