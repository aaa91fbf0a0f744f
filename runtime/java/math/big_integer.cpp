// What BigInteger, a BigNumber of scale zero, has beyond BigDecimal; and Kettle's Encr, which is built on it.
#include "runtime/base/environment.h"
#include "runtime/encoding/encoding.h"
#include "runtime/java/math/big.h"
#include "runtime/java/support.h"
#include "runtime/number/big_encoding.h"

namespace ktrc::java {

using big::Wide;

static BigNumber parse(Context &context, Str text, int64_t radix) {
  Wide value;
  std::string digits(text.substr(text.starts_with('+')));
  if (radix < 2 || radix > 36 || digits.find_first_of(Str(" \t\n\r\v\f\0", 7)) != digits.npos ||
      mpz_set_str(value, digits.c_str(), static_cast<int>(radix)) != 0)
    throwJava("java.lang.NumberFormatException", fmt::format("For input string: \"{}\"", text));
  return big::encode(context.arena, value, 0);
}

Str bigIntegerText(Context &context, BigNumber number, int64_t radix) {
  int base = radix < 2 || radix > 36 ? 10 : static_cast<int>(radix);
  Wide value(number);
  return mpz_get_str(context.arena.allocate(mpz_sizeinbase(value, base) + 2), base, value);
}

/// Without a sign, the bytes are in two's complement.
static BigNumber ofBytes(Context &context, Bytes bytes, std::optional<int64_t> sign) {
  Wide value, modulus;
  mpz_import(value, bytes.view.size(), 1, 1, 0, 0, bytes.view.data());
  if (!sign && !bytes.view.empty() && bytes.view[0] < 0)
    mpz_setbit(modulus, 8 * bytes.view.size());
  mpz_sub(value, value, modulus);
  mpz_mul_si(value, value, sign.value_or(1));
  return big::encode(context.arena, value, 0);
}

static int64_t bitLength(BigNumber number) noexcept {
  Wide value(number);
  if (value.sign() < 0)
    mpz_com(value, value);
  return value.sign() == 0 ? 0 : static_cast<int64_t>(mpz_sizeinbase(value, 2));
}

static Bytes toBytes(Context &context, BigNumber number) noexcept {
  size_t size = bitLength(number) / 8 + 1;
  Wide value(number);
  char *bytes = context.arena.allocate(size);
  for (size_t at = size; at-- > 0; mpz_fdiv_q_2exp(value, value, 8))
    bytes[at] = static_cast<char>(mpz_fdiv_ui(value, 256));
  return {{bytes, size}};
}

template <void (*operation)(mpz_ptr, mpz_srcptr, mpz_srcptr)>
static BigNumber combine(Context &context, BigNumber a, BigNumber b) noexcept {
  Wide x(a), y(b);
  operation(x, x, y);
  return big::encode(context.arena, x, 0);
}

static BigNumber modPower(Context &context, BigNumber base, BigNumber exponent, BigNumber modulus) {
  Wide x(base), e(exponent), m(modulus), inverse;
  if (m.sign() <= 0 || (e.sign() < 0 && !mpz_invert(inverse, x, m)))
    throwJava("java.lang.ArithmeticException", "BigInteger: modulus not positive, or no inverse");
  mpz_powm(x, x, e, m);
  return big::encode(context.arena, x, 0);
}

static BigNumber shift(Context &context, BigNumber number, int64_t left) noexcept {
  Wide value(number);
  left < 0 ? mpz_fdiv_q_2exp(value, value, -left) : mpz_mul_2exp(value, value, left);
  return big::encode(context.arena, value, 0);
}
KTRC_BUILTIN(java_whole_parse, parse, Pure);
KTRC_BUILTIN(java_whole_text, bigIntegerText, Pure);
KTRC_BUILTIN(java_whole_of_bytes, ofBytes, Pure);
KTRC_BUILTIN(java_whole_bytes, toBytes, Pure);
KTRC_BUILTIN(java_whole_bit_length, bitLength, Pure);
KTRC_BUILTIN(java_whole_gcd, combine<mpz_gcd>, Pure);
KTRC_BUILTIN(java_whole_and, combine<mpz_and>, Pure);
KTRC_BUILTIN(java_whole_or, combine<mpz_ior>, Pure);
KTRC_BUILTIN(java_whole_xor, combine<mpz_xor>, Pure);
KTRC_BUILTIN(java_whole_mod_power, modPower, Pure);
KTRC_BUILTIN(java_whole_shift, shift, Pure);

static BigNumber masked(Context &context, BigNumber number) {
  std::string seed = environment.properties.get("KETTLE_TWO_WAY_PASSWORD_ENCODER_SEED",
                                                "0933910847463829827159347601486730416058");
  return combine<mpz_xor>(context, number, parse(context, seed, 10));
}
static Str obscure(Context &context, std::optional<Str> password) {
  if (!password || password->empty())
    return context.arena.copy("");
  return bigIntegerText(context, masked(context, ofBytes(context, {*password}, std::nullopt)), 16);
}
/// Kettle gives empty text for what it cannot read.
static Str reveal(Context &context, std::optional<Str> hex) {
  if (!hex || hex->empty() || hex->find_first_not_of("-0123456789abcdefABCDEF") != hex->npos)
    return context.arena.copy("");
  return Encoding::utf8().decode(context.arena,
                                 toBytes(context, masked(context, parse(context, *hex, 16))).view);
}
constexpr Str marker = "Encrypted ";
static Str obscureWithMarker(Context &context, std::optional<Str> password) {
  if (password && Variables::hasReferences(*password))
    return *password;
  return context.arena.copy(std::string(marker).append(obscure(context, password)));
}
static Str revealIfMarked(Context &context, Str text) {
  return text.starts_with(marker) ? reveal(context, text.substr(marker.size())) : text;
}
KTRC_BUILTIN(java_obscure, obscure, PerRun);
KTRC_BUILTIN(java_reveal, reveal, PerRun);
KTRC_BUILTIN(java_obscure_with_marker, obscureWithMarker, PerRun);
KTRC_BUILTIN(java_reveal_if_marked, revealIfMarked, PerRun);

KTRC_JAVA_CLASS(Encr, "org.pentaho.di.core.encryption.Encr", Object, R"(
  static String PASSWORD_ENCRYPTED_PREFIX = 'Encrypted '
  static String encryptPassword(String?) = java.obscure($0)
  static String decryptPassword(String?) = java.reveal($0)
  static String encryptPasswordIfNotUsingVariables(String?) = java.obscure_with_marker($0)
  static String decryptPasswordOptionallyEncrypted(String?) = java.reveal_if_marked($0)
)");

} // namespace ktrc::java
