// MessageDigest, DigestUtils, Mac and CRC32. A MessageDigest is a struct of its algorithm and the bytes so
// far, so that where it does not escape, all that remains of it is one call of the digest's built-in.
#include "runtime/base/ascii.h"
#include "runtime/digest/digest.h"
#include "runtime/java/support.h"

namespace ktrc::java {

constexpr Str noSuchAlgorithm = "java.security.NoSuchAlgorithmException";

static Str checkedAlgorithm(Str name) {
  throwingAs(noSuchAlgorithm, [&] { digestKindNamed(name); });
  return name;
}

static DigestKind kindOfMac(Str name) {
  std::string digest = asciiLower(name);
  if (!digest.starts_with("hmac"))
    throwJava(noSuchAlgorithm, fmt::format("Algorithm {} not available", name));
  digest.erase(0, 4);
  if (digest.starts_with("sha"))
    digest.insert(3, "-");
  return throwingAs(noSuchAlgorithm, [&] { return digestKindNamed(digest); });
}
static Str checkedMac(Str name) { return kindOfMac(name), name; }

/// RFC 2104
static Bytes hmac(Context &context, Str name, std::optional<Bytes> key, Bytes message) {
  if (!key)
    throwJava("java.lang.IllegalStateException", "MAC not initialized");
  DigestKind kind = kindOfMac(name);
  size_t blockSize = kind >= DigestKind::Sha384 ? 128 : 64;
  auto digestOf = [&](Str first, Str second) {
    Digest digest(kind);
    digest.add(first);
    digest.add(second);
    return digest.finish(context.arena);
  };
  Str shortKey = key->view.size() > blockSize ? digestOf(key->view, {}) : key->view;
  auto keyed = [&](char pad, Str text) {
    char block[128];
    for (size_t i = 0; i < blockSize; ++i)
      block[i] = static_cast<char>((i < shortKey.size() ? shortKey[i] : 0) ^ pad);
    return digestOf({block, blockSize}, text);
  };
  return {keyed(0x5C, keyed(0x36, message.view))};
}
static int64_t continueCrc(int64_t before, Bytes bytes) noexcept {
  return crc32Of(bytes.view, static_cast<uint32_t>(before));
}
KTRC_BUILTIN(java_digest_algorithm, checkedAlgorithm, Pure);
KTRC_BUILTIN(java_mac_algorithm, checkedMac, Pure);
KTRC_BUILTIN(java_hmac, hmac, Pure);
KTRC_BUILTIN(java_crc, continueCrc, Pure);

#define NAME "struct.get:String($0, 0)"
#define BYTES "java.built_bytes(struct.get:Builder($0, 1))"
#define ADD(bytes) "struct.set($0, 1, java.append_bytes(struct.get:Builder($0, 1), " bytes "))"
#define RESET "struct.set($0, 1, java.empty_builder())"
#define GATHERING                                                                                            \
  "String getAlgorithm() = " NAME "\n"                                                                       \
  "void reset() = " RESET "\n"                                                                               \
  "void update(byte[]) = " ADD("$1") "\n"                                                                    \
                                     "void update(byte) = " ADD(                                             \
                                         "java.bytes_of($1)") "\n"                                           \
                                                              "void update(byte[], int, int) = " ADD(        \
                                                                  "java.bytes_slice($1, $2, $3)") "\n"

// clang-format off
KTRC_JAVA_CLASS(MessageDigest, "java.security.MessageDigest", Object, GATHERING
  "static Self getInstance(String) = struct.new($class, 'sb', java.digest_algorithm($0), java.empty_builder())\n"
  "static boolean isEqual(byte[], byte[]) = integer.equal(convert.compare_binary($0, $1), 0)\n"
  "byte[] digest() = " BYTES "; " RESET "; digest.named(" NAME ", $1)\n"
  "byte[] digest(byte[]) = " ADD("$1") "; " BYTES "; " RESET "; digest.named(" NAME ", $3)\n"
  "int getDigestLength() = java.bytes_length(digest.named(" NAME ", java.bytes_of()))\n");

KTRC_JAVA_CLASS(Mac, "javax.crypto.Mac", Object, GATHERING
  "static Self getInstance(String) = struct.new($class, 'sbs', java.mac_algorithm($0), java.empty_builder(), null:Binary)\n"
  "void init(Key) = struct.set($0, 2, struct.get:Binary($1, 0)); " RESET "\n"
  "byte[] doFinal() = " BYTES "; " RESET "; java.hmac(" NAME ", struct.get:Binary($0, 2), $1)\n"
  "byte[] doFinal(byte[]) = " ADD("$1") "; " BYTES "; " RESET "; java.hmac(" NAME ", struct.get:Binary($0, 2), $3)\n");

#define DIGEST(method, name)                                                                                 \
  "static byte[] " method "(byte[]) = digest.named('" name "', $0)\n"                                        \
  "static byte[] " method "(String) = digest.named('" name "', java.utf8($0))\n"                             \
  "static String " method "Hex(byte[]) = bytes.to_hex(digest.named('" name "', $0))\n"                       \
  "static String " method "Hex(String) = bytes.to_hex(digest.named('" name "', java.utf8($0)))\n"

KTRC_JAVA_CLASS(DigestUtils, "org.apache.commons.codec.digest.DigestUtils", Object,
  DIGEST("sha", "SHA-1") DIGEST("sha1", "SHA-1") DIGEST("sha256", "SHA-256") DIGEST("sha384", "SHA-384")
  DIGEST("sha512", "SHA-512") R"(
  static byte[] md5(byte[]) = digest.md5($0)
  static byte[] md5(String) = digest.md5(java.utf8($0))
  static String md5Hex(byte[]) = digest.md5_hex($0)
  static String md5Hex(String) = digest.md5_hex(java.utf8($0))
)");
// clang-format on

KTRC_JAVA_CLASS(Key, "java.security.Key", Object, R"(
  byte[] getEncoded() = struct.get($0, 0)
  String getAlgorithm() = struct.get($0, 1)
)");
KTRC_JAVA_CLASS(SecretKey, "javax.crypto.SecretKey : Key", Object, "");
KTRC_JAVA_CLASS(SecretKeySpec, "javax.crypto.spec.SecretKeySpec : SecretKey", Object,
                "new(byte[], String) = struct.new($class, 'ss', java.bytes_copy($0), $1)");
KTRC_JAVA_CLASS(CRC32, "java.util.zip.CRC32", Object, R"(
  new() = struct.new($class, '-', 0)
  void reset() = struct.set($0, 0, 0)
  void update(byte[]) = struct.set($0, 0, java.crc(struct.get:Integer($0, 0), $1))
  void update(byte[], int, int) = struct.set($0, 0, java.crc(struct.get:Integer($0, 0), java.bytes_slice($1, $2, $3)))
  long getValue() = struct.get($0, 0)
)");

} // namespace ktrc::java
