// OpenSSL's low-level functions are deprecated, but its providers would add megabytes and start-up time.
#define OPENSSL_SUPPRESS_DEPRECATED
#include "runtime/digest/digest.h"

#include "runtime/base/ascii.h"
#include "runtime/base/builtin.h"
#include "runtime/base/error.h"
#include "runtime/digest/hex.h"

#include <openssl/md5.h>
#include <openssl/sha.h>
#include <zlib.h>

namespace ktrc {
namespace {

struct Algorithm {
  std::string_view name;
  size_t size;
  void (*start)(void *state);
  void (*add)(void *state, std::string_view bytes);
  void (*finish)(void *state, char *digest);
};

template <class State, auto start, auto add, auto finish>
constexpr Algorithm algorithm(std::string_view name, size_t size) {
  return {name, size, [](void *state) { start(static_cast<State *>(state)); },
          [](void *state, std::string_view bytes) {
            add(static_cast<State *>(state), bytes.data(), bytes.size());
          },
          [](void *state, char *digest) {
            finish(reinterpret_cast<unsigned char *>(digest), static_cast<State *>(state));
          }};
}

/// By DigestKind.
constexpr Algorithm algorithms[] = {
    algorithm<MD5_CTX, MD5_Init, MD5_Update, MD5_Final>("MD5", 16),
    algorithm<SHA_CTX, SHA1_Init, SHA1_Update, SHA1_Final>("SHA-1", 20),
    algorithm<SHA256_CTX, SHA224_Init, SHA224_Update, SHA224_Final>("SHA-224", 28),
    algorithm<SHA256_CTX, SHA256_Init, SHA256_Update, SHA256_Final>("SHA-256", 32),
    algorithm<SHA512_CTX, SHA384_Init, SHA384_Update, SHA384_Final>("SHA-384", 48),
    algorithm<SHA512_CTX, SHA512_Init, SHA512_Update, SHA512_Final>("SHA-512", 64),
};

const Algorithm &algorithmOf(DigestKind kind) { return algorithms[static_cast<size_t>(kind)]; }

} // namespace

DigestKind digestKindNamed(std::string_view name) {
  if (equalsIgnoringAsciiCase(name, "SHA") || equalsIgnoringAsciiCase(name, "SHA1"))
    return DigestKind::Sha1;
  for (const Algorithm &algorithm : algorithms)
    if (equalsIgnoringAsciiCase(name, algorithm.name))
      return static_cast<DigestKind>(&algorithm - algorithms);
  fail("`{}` is no digest; use MD5, SHA-1, SHA-224, SHA-256, SHA-384 or SHA-512", name);
}

Digest::Digest(DigestKind kind) : kind(kind) {
  static_assert(sizeof state >= sizeof(SHA512_CTX));
  algorithmOf(kind).start(state);
}

void Digest::add(std::string_view bytes) { algorithmOf(kind).add(state, bytes); }

std::string_view Digest::finish(Arena &arena) {
  const Algorithm &algorithm = algorithmOf(kind);
  char *digest = arena.allocate(algorithm.size);
  algorithm.finish(state, digest);
  return {digest, algorithm.size};
}

// zlib answers a null pointer with the initial value, whatever came before.
uint32_t crc32Of(std::string_view bytes, uint32_t before) {
  return bytes.empty() ? before
                       : crc32_z(before, reinterpret_cast<const Bytef *>(bytes.data()), bytes.size());
}
uint32_t adler32Of(std::string_view bytes, uint32_t before) {
  return bytes.empty() ? before
                       : adler32_z(before, reinterpret_cast<const Bytef *>(bytes.data()), bytes.size());
}

static Bytes digestOf(Context &context, DigestKind kind, Bytes bytes) {
  Digest digest(kind);
  digest.add(bytes.view);
  return {digest.finish(context.arena)};
}

template <DigestKind kind>
static Bytes fixedDigest(Context &context, Bytes bytes) noexcept {
  return digestOf(context, kind, bytes);
}
static Bytes namedDigest(Context &context, Str name, Bytes bytes) {
  return digestOf(context, digestKindNamed(name), bytes);
}
static Str md5Hex(Context &context, Bytes bytes) noexcept {
  return toHex(context.arena, digestOf(context, DigestKind::Md5, bytes).view);
}
KTRC_BUILTIN(digest_md5, fixedDigest<DigestKind::Md5>, Pure);
KTRC_BUILTIN(digest_md5_hex, md5Hex, Pure);
KTRC_BUILTIN(digest_sha1, fixedDigest<DigestKind::Sha1>, Pure);
KTRC_BUILTIN(digest_sha256, fixedDigest<DigestKind::Sha256>, Pure);
KTRC_BUILTIN(digest_named, namedDigest, Pure);

static int64_t crc(Bytes bytes) noexcept { return crc32Of(bytes.view); }
static int64_t adler(Bytes bytes) noexcept { return adler32Of(bytes.view); }
KTRC_BUILTIN(digest_crc32, crc, Pure);
KTRC_BUILTIN(digest_adler32, adler, Pure);

} // namespace ktrc
