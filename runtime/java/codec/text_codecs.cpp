// Hex, Base64 and URL coding. One of the JDK's Base64 encoders travels as the sum of its Base64Style.
#include "runtime/digest/hex.h"
#include "runtime/java/lang/charsets.h"
#include "runtime/java/support.h"

#include <algorithm>

namespace ktrc::java {

enum Base64Style : uint8_t { UrlSafe = 1, Unpadded = 2, InLines = 4, EndsLine = 8 };

static Str styled(Context &context, Str base64, int64_t style) {
  if (style == 0)
    return base64;
  constexpr size_t lineSize = 76;
  TextBuilder out = TextBuilder::start(context.arena, base64.size() + 16);
  for (size_t i = 0; i < base64.size() && !(style & Unpadded && base64[i] == '='); ++i) {
    if (style & InLines && i > 0 && i % lineSize == 0)
      out.append(context.arena, "\r\n");
    char c = base64[i];
    out.append(context.arena, !(style & UrlSafe) ? c : c == '+' ? '-' : c == '/' ? '_' : c);
  }
  out.append(context.arena, style & EndsLine && !base64.empty() ? "\r\n" : "");
  return out.finish(context.arena);
}
static int64_t withoutPadding(int64_t style) noexcept { return style | Unpadded; }

static bool isAlphanumeric(char c) {
  return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

/// The text, once what is no digit has been dropped or, if it is `strict`, refused.
static Str base64Digits(Context &context, Str text, bool strict) {
  auto isForeign = [](char c) { return !isAlphanumeric(c) && Str("+/-_=").find(c) == Str::npos; };
  const char *foreign = std::ranges::find_if(text, isForeign);
  if (foreign == text.end())
    return text;
  if (strict)
    throwIllegalArgument(fmt::format("Illegal base64 character {:x}", static_cast<int>(*foreign)));
  char *digits = context.arena.allocate(text.size());
  return {digits, std::ranges::remove_copy_if(text, digits, isForeign).out};
}

static Str checkedHex(Str hex, Str exception) {
  if (hex.size() % 2 != 0 || std::ranges::any_of(hex, [](unsigned char c) { return hexDigitValue(c) < 0; }))
    throwJava(exception, fmt::format("`{}` is not an even number of hexadecimal digits", hex));
  return hex;
}
static Str upperHex(Context &context, Bytes bytes) {
  return toHex(context.arena, bytes.view, upperHexDigits);
}
KTRC_BUILTIN(java_base64_styled, styled, Pure);
KTRC_BUILTIN(java_base64_unpadded, withoutPadding, Pure);
KTRC_BUILTIN(java_base64_digits, base64Digits, Pure);
KTRC_BUILTIN(java_checked_hex, checkedHex, Pure);
KTRC_BUILTIN(java_upper_hex, upperHex, Pure);

static Str encodeForm(Context &context, Str text, Str charset) {
  Arena &arena = context.arena;
  Encoding encoding = encodingNamed(charset);
  auto isPlain = [](char c) { return isAlphanumeric(c) || Str(".-*_ ").find(c) != Str::npos; };
  TextBuilder out = TextBuilder::start(arena, 3 * text.size());
  for (const char *at = text.begin(); at != text.end();) {
    for (; at != text.end() && isPlain(*at); ++at)
      out.append(arena, *at == ' ' ? '+' : *at);
    const char *start = std::exchange(at, std::find_if(at, text.end(), isPlain));
    for (unsigned char byte : encoding.encode(arena, {start, at}))
      for (char c : {'%', upperHexDigits[byte >> 4], upperHexDigits[byte & 0xF]})
        out.append(arena, c);
  }
  return out.finish(arena);
}

static Str decodeForm(Context &context, Str text, Str charset) {
  Arena &arena = context.arena;
  Encoding encoding = encodingNamed(charset);
  TextBuilder out = TextBuilder::start(arena, text.size());
  char *bytes = arena.allocate(text.size() / 3);
  for (size_t at = 0; at < text.size();) {
    for (; at < text.size() && text[at] != '%'; ++at)
      out.append(arena, text[at] == '+' ? ' ' : text[at]);
    size_t count = 0;
    for (; at < text.size() && text[at] == '%'; at += 3) {
      auto digit = [&](size_t i) {
        return i < text.size() ? hexDigitValue(static_cast<unsigned char>(text[i])) : -1;
      };
      if (digit(at + 1) < 0 || digit(at + 2) < 0)
        throwIllegalArgument("URLDecoder: Illegal hex characters in escape (%) pattern");
      bytes[count++] = static_cast<char>(digit(at + 1) << 4 | digit(at + 2));
    }
    out.append(arena, encoding.decode(arena, {bytes, count}));
  }
  return out.finish(arena);
}
KTRC_BUILTIN(java_url_encode, encodeForm, PerRun);
KTRC_BUILTIN(java_url_decode, decodeForm, PerRun);

KTRC_JAVA_CLASS(URLEncoder, "java.net.URLEncoder", Object, R"(
  static String encode(String) = java.url_encode($0, '')
  static String encode(String, String) = java.url_encode($0, $1)
)");
KTRC_JAVA_CLASS(URLDecoder, "java.net.URLDecoder", Object, R"(
  static String decode(String) = java.url_decode($0, '')
  static String decode(String, String) = java.url_decode($0, $1)
)");
KTRC_JAVA_CLASS(Base64, "java.util.Base64", Object, R"(
  static Encoder getEncoder() = 0
  static Encoder getUrlEncoder() = 1
  static Encoder getMimeEncoder() = 4
  static Decoder getDecoder() = true
  static Decoder getUrlDecoder() = true
  static Decoder getMimeDecoder() = false
)");
KTRC_JAVA_CLASS(Encoder, "java.util.Base64.Encoder", Integer, R"(
  Encoder withoutPadding() = java.base64_unpadded($0)
  String encodeToString(byte[]) = java.base64_styled(bytes.to_base64($1), $0)
  byte[] encode(byte[]) = value.reinterpret(java.base64_styled(bytes.to_base64($1), $0))
)");
KTRC_JAVA_CLASS(Decoder, "java.util.Base64.Decoder", Boolean, R"(
  byte[] decode(String) = bytes.from_base64(java.base64_digits($1, $0))
  byte[] decode(byte[]) = bytes.from_base64(java.base64_digits(value.reinterpret:String($1), $0))
)");
KTRC_JAVA_CLASS(CommonsBase64, "org.apache.commons.codec.binary.Base64", Object, R"(
  new() = struct.new($class, '')
  static String encodeBase64String(byte[]?) = bytes.to_base64($0)
  static String encodeBase64URLSafeString(byte[]?) = java.base64_styled(bytes.to_base64($0), 3)
  static byte[] encodeBase64(byte[]?) = value.reinterpret(bytes.to_base64($0))
  static byte[] encodeBase64(byte[]?, boolean) = value.reinterpret(java.base64_styled(bytes.to_base64($0), value.select($1, 12, 0)))
  static byte[] encodeBase64Chunked(byte[]?) = value.reinterpret(java.base64_styled(bytes.to_base64($0), 12))
  static byte[] decodeBase64(String?) = bytes.from_base64(java.base64_digits($0, false))
  static byte[] decodeBase64(byte[]?) = bytes.from_base64(java.base64_digits(value.reinterpret:String($0), false))
  byte[] encode(byte[]?) = value.reinterpret(bytes.to_base64($1))
  String encodeToString(byte[]?) = bytes.to_base64($1)
  byte[] decode(String?) = bytes.from_base64(java.base64_digits($1, false))
  byte[] decode(byte[]?) = bytes.from_base64(java.base64_digits(value.reinterpret:String($1), false))
)");
KTRC_JAVA_CLASS(Hex, "org.apache.commons.codec.binary.Hex", Object, R"(
  new() = struct.new($class, '')
  static String encodeHexString(byte[]) = bytes.to_hex($0)
  static char[] encodeHex(byte[]) = java.to_chars(bytes.to_hex($0))
  static char[] encodeHex(byte[], boolean) = java.to_chars(value.select($1, bytes.to_hex($0), java.upper_hex($0)))
  static byte[] decodeHex(char[]) = bytes.from_hex(java.checked_hex(java.text_of_chars($0), 'org.apache.commons.codec.DecoderException'))
  byte[] encode(byte[]) = value.reinterpret(bytes.to_hex($1))
)");
KTRC_JAVA_CLASS(DatatypeConverter, "javax.xml.bind.DatatypeConverter", Object, R"(
  static String printHexBinary(byte[]) = java.upper_hex($0)
  static byte[] parseHexBinary(String) = bytes.from_hex(java.checked_hex($0, 'java.lang.IllegalArgumentException'))
  static String printBase64Binary(byte[]) = bytes.to_base64($0)
  static byte[] parseBase64Binary(String) = bytes.from_base64(java.base64_digits($0, false))
)");

} // namespace ktrc::java
