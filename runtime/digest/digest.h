// Message digests and checksums of bytes that may arrive in pieces.
#pragma once

#include "runtime/base/arena.h"

namespace ktrc {

enum class DigestKind : uint8_t { Md5, Sha1, Sha224, Sha256, Sha384, Sha512 };

/// Takes Java's names, such as "SHA-256", in any case. Throws for any other.
DigestKind digestKindNamed(std::string_view name);

class Digest {
public:
  explicit Digest(DigestKind kind);
  void add(std::string_view bytes);
  /// Ends the digest's life.
  std::string_view finish(Arena &arena);

private:
  DigestKind kind;
  /// One of OpenSSL's contexts.
  alignas(8) unsigned char state[216];
};

/// Each continues from the checksum of the bytes before.
uint32_t crc32Of(std::string_view bytes, uint32_t before = 0);
uint32_t adler32Of(std::string_view bytes, uint32_t before = 1);

} // namespace ktrc
