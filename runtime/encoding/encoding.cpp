#include "runtime/encoding/encoding.h"

#include "runtime/base/ascii.h"
#include "runtime/base/environment.h"
#include "runtime/base/error.h"
#include "runtime/encoding/codecs.h"
#include "runtime/text/wtf8.h"

#include <algorithm>

namespace ktrc {

using namespace std::string_view_literals;

std::optional<Encoding> Encoding::find(std::string_view name) {
  name = trimAscii(name.empty() ? environment.defaultEncoding : name);
  if (name == utf8().name())
    return utf8();
  std::string key = ' ' + asciiLower(name) + ' ';
  for (const Charset &charset : allCharsets())
    if (name.find(' ') == name.npos && charset.aliases.find(key) != name.npos)
      return Encoding(charset);
  return std::nullopt;
}

Encoding Encoding::named(std::string_view name) {
  std::optional<Encoding> found = find(name);
  if (!found)
    fail("unknown encoding '{}'", name.empty() ? environment.defaultEncoding : name);
  if (!found->tableSymbol().empty() && !ktrc_multi_byte_tables)
    fail("this executable lacks the tables of {}; name it, or a variable, in the step's encoding setting and "
         "compile again",
         found->name());
  return *found;
}

Encoding Encoding::utf8() { return Encoding(allCharsets().front()); }
std::string_view Encoding::name() const { return charset->name; }
bool Encoding::isUtf8() const { return charset->scheme == Scheme::Utf8; }
bool Encoding::extendsAscii() const { return charset->extendsAscii; }

std::string_view Encoding::tableSymbol() const {
  return charset->scheme >= Scheme::MultiByte ? "ktrc_multi_byte_tables" : "";
}

Encoding Encoding::afterByteOrderMark(std::string_view &bytes) const {
  static constexpr std::pair<std::string_view, std::string_view> marks[] = {{"\xEF\xBB\xBF", "UTF-8"},
                                                                            {"\xFF\xFE\0\0"sv, "UTF-32LE"},
                                                                            {"\0\0\xFE\xFF"sv, "UTF-32BE"},
                                                                            {"\xFF\xFE", "UTF-16LE"},
                                                                            {"\xFE\xFF", "UTF-16BE"}};
  for (auto [mark, name] : marks) {
    if (bytes.starts_with(mark)) {
      bytes.remove_prefix(mark.size());
      return named(name);
    }
  }
  return *this;
}

std::string_view Encoding::byteOrderMark() const {
  if (!charset->writesMark)
    return {};
  return charset->isBigEndian ? "\xFE\xFF" : "\xFF\xFE";
}

void Encoding::failInvalid(std::string_view subject) const {
  fail("{} is not valid {}. Set the step's encoding, or run with --default-encoding=NAME if it has none; "
       "--tolerate=invalid-text reads such bytes as U+FFFD, as Kettle does",
       subject, name());
}

/// Copies ASCII from the front of the input, sixteen bytes at a time, and gives its length.
static size_t copyAscii(const char *in, size_t size, char *out) {
  size_t done = 0;
  for (; done + 16 <= size; done += 16) {
    __m128i block = load16(in + done);
    store16(out + done, block);
    if (int high = _mm_movemask_epi8(block))
      return done + __builtin_ctz(high);
  }
  for (; done < size && isAsciiByte(in[done]); ++done)
    out[done] = in[done];
  return done;
}

/// Like Java, it takes the longest start of a valid character as one fault.
static Decoded decodeStrictUtf8(const Charset &, const uint8_t *bytes, size_t size) {
  uint8_t lead = bytes[0];
  if (lead < 0xC2 || lead > 0xF4)
    return {lead < 0x80 ? lead : Decoded::invalid, 1};
  uint32_t length = 2 + (lead >= 0xE0) + (lead >= 0xF0);
  char32_t character = lead & (0x7F >> length);
  for (uint32_t i = 1; i < length; ++i) {
    if (i == size)
      return {};
    character = character << 6 | (bytes[i] & 0x3F);
    bool isOutOfRange = i == 1 && ((length == 3 && character < 0x20) ||
                                   (length == 4 && (character < 0x10 || character > 0x10F)));
    if ((bytes[i] & 0xC0) != 0x80 || isOutOfRange)
      return {Decoded::invalid, i};
  }
  return {isSurrogate(character) ? Decoded::invalid : character, length};
}

template <class Unit>
static Unit inOrder(const Charset &charset, Unit unit) {
  if (!charset.isBigEndian)
    return unit;
  return sizeof(Unit) == 2 ? __builtin_bswap16(unit) : __builtin_bswap32(unit);
}

template <class Unit>
static char32_t loadUnit(const Charset &charset, const uint8_t *bytes) {
  Unit unit;
  std::memcpy(&unit, bytes, sizeof unit);
  return inOrder(charset, unit);
}

template <class Unit>
static char *storeUnit(const Charset &charset, char32_t value, char *out) {
  Unit unit = inOrder(charset, static_cast<Unit>(value));
  std::memcpy(out, &unit, sizeof unit);
  return out + sizeof unit;
}

static Decoded decodeUtf16(const Charset &charset, const uint8_t *bytes, size_t size) {
  if (size < 2)
    return {};
  char32_t high = loadUnit<uint16_t>(charset, bytes);
  if (!isSurrogate(high))
    return {high, 2};
  if (isHighSurrogate(high) && size < 4)
    return {};
  char32_t low = isHighSurrogate(high) ? loadUnit<uint16_t>(charset, bytes + 2) : 0;
  if (!isLowSurrogate(low))
    return {Decoded::invalid, 2};
  return {joinSurrogates(high, low), 4};
}

static Decoded decodeUtf32(const Charset &charset, const uint8_t *bytes, size_t size) {
  if (size < 4)
    return {};
  char32_t character = loadUnit<uint32_t>(charset, bytes);
  return {character > 0x10FFFF || isSurrogate(character) ? Decoded::invalid : character, 4};
}

static Decoded decodeSingleByte(const Charset &charset, const uint8_t *bytes, size_t) {
  char16_t character = charset.characters[*bytes];
  return {character == unassigned ? Decoded::invalid : character, 1};
}

template <auto decodeOne>
static Encoding::Progress decodeAll(const Charset &charset, std::string_view bytes, char *out, bool isLast) {
  size_t read = 0;
  char *next = out;
  while (read < bytes.size()) {
    if (charset.extendsAscii && isAsciiByte(bytes[read])) {
      size_t plain = copyAscii(bytes.data() + read, bytes.size() - read, next);
      read += plain;
      next += plain;
      continue;
    }
    size_t left = bytes.size() - read;
    Decoded one = decodeOne(charset, reinterpret_cast<const uint8_t *>(bytes.data()) + read, left);
    if (one.size == 0 && !isLast)
      break;
    if (one.size == 0 || one.character == Decoded::invalid)
      *next++ = Encoding::invalidMark;
    else
      next = encodeCodePoint(next, one.character);
    read += one.size ? one.size : left;
  }
  return {read, static_cast<size_t>(next - out)};
}

Encoding::Progress Encoding::decodePiece(std::string_view bytes, char *out, bool isLast) const {
  switch (charset->scheme) {
  case Scheme::Utf8:
    return decodeAll<decodeStrictUtf8>(*charset, bytes, out, isLast);
  case Scheme::Utf16:
    return decodeAll<decodeUtf16>(*charset, bytes, out, isLast);
  case Scheme::Utf32:
    return decodeAll<decodeUtf32>(*charset, bytes, out, isLast);
  case Scheme::SingleByte:
    return decodeAll<decodeSingleByte>(*charset, bytes, out, isLast);
  default:
    return decodeAll<decodeMultiByte>(*charset, bytes, out, isLast);
  }
}

Str Encoding::decodeMarked(Arena &arena, std::string_view bytes) const {
  Encoding actual = *this;
  if (charset->writesMark && (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")))
    actual = afterByteOrderMark(bytes);
  char *out = arena.allocate(3 * bytes.size());
  size_t size = actual.decodePiece(bytes, out, true).written;
  arena.shrink(out, 3 * bytes.size(), size);
  return {out, size};
}

static Str replaceMarks(Arena &arena, Str marked) {
  size_t marks = std::ranges::count(marked, Encoding::invalidMark);
  if (marks == 0)
    return marked;
  char *out = arena.allocate(marked.size() + 2 * marks);
  char *next = out;
  for (char byte : marked) {
    if (byte == Encoding::invalidMark)
      next = encodeCodePoint(next, unassigned);
    else
      *next++ = byte;
  }
  return {out, next};
}

Str Encoding::decode(Arena &arena, std::string_view bytes) const {
  return isUtf8() && isValidUtf8(bytes) ? bytes : replaceMarks(arena, decodeMarked(arena, bytes));
}

Str Encoding::decodeChecked(Arena &arena, std::string_view bytes) const {
  if (isUtf8() && isValidUtf8(bytes))
    return bytes;
  Str marked = decodeMarked(arena, bytes);
  if (marked.find(invalidMark) == Str::npos)
    return marked;
  if (!environment.tolerateInvalidText)
    failInvalid();
  return replaceMarks(arena, marked);
}

/// `growth` bounds the bytes written for each byte read.
template <class EncodeOne>
static std::string_view encodeAll(const Charset &charset, Arena &arena, Str text, size_t growth,
                                  EncodeOne encodeOne) {
  char *out = arena.allocate(growth * text.size());
  char *next = out;
  const char32_t replacement =
      charset.scheme == Scheme::Utf16 || charset.scheme == Scheme::Utf32 ? 0xFFFD : '?';
  for (size_t at = 0; at < text.size();) {
    if (charset.extendsAscii && isAsciiByte(text[at])) {
      size_t plain = copyAscii(text.data() + at, text.size() - at, next);
      at += plain;
      next += plain;
      continue;
    }
    Decoded one =
        decodeStrictUtf8(charset, reinterpret_cast<const uint8_t *>(text.data()) + at, text.size() - at);
    at = one.size ? at + one.size : text.size();
    if (one.size && one.character != Decoded::invalid)
      next = encodeOne(one.character, next);
    else if (charset.extendsAscii)
      *next++ = '?';
    else
      next = encodeOne(replacement, next);
  }
  arena.shrink(out, growth * text.size(), next - out);
  return {out, next};
}

static char encodeSingleByte(const Charset &charset, char32_t character) {
  if (charset.extendsAscii && character < 256 && charset.characters[character] == character)
    return static_cast<char>(character);
  std::string_view bytes(charset.sortedBytes, 256);
  auto characterOf = [&](char byte) -> char32_t { return charset.characters[static_cast<uint8_t>(byte)]; };
  const char *found = std::ranges::lower_bound(bytes, character, {}, characterOf);
  if (found == bytes.end() || characterOf(*found) != character || character == unassigned)
    found = std::ranges::lower_bound(bytes, U'?', {}, characterOf);
  return *found;
}

std::string_view Encoding::encodePiece(Arena &arena, Str text) const {
  const Charset &set = *charset;
  switch (set.scheme) {
  case Scheme::Utf8:
    return toUtf8(arena, text);
  case Scheme::Utf16:
    return encodeAll(set, arena, text, 2, [&](char32_t c, char *out) {
      if (c < 0x10000)
        return storeUnit<uint16_t>(set, c, out);
      out = storeUnit<uint16_t>(set, highSurrogateOf(c), out);
      return storeUnit<uint16_t>(set, lowSurrogateOf(c), out);
    });
  case Scheme::Utf32:
    return encodeAll(set, arena, text, 4,
                     [&](char32_t c, char *out) { return storeUnit<uint32_t>(set, c, out); });
  case Scheme::SingleByte:
    return encodeAll(set, arena, text, 1, [&](char32_t c, char *out) {
      *out = encodeSingleByte(set, c);
      return out + 1;
    });
  default:
    return encodeAll(set, arena, text, 2, MultiByteEncoder(set));
  }
}

std::string_view Encoding::encode(Arena &arena, Str text) const {
  if (!charset->writesMark || text.empty())
    return encodePiece(arena, text);
  std::string_view body = encodePiece(arena, text);
  char *out = arena.allocate(2 + body.size());
  return {out, std::ranges::copy(body, std::ranges::copy(byteOrderMark(), out).out).out};
}

} // namespace ktrc
