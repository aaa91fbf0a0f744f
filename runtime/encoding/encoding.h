// Java's charsets, by Java's names and aliases: between bytes and the WTF-8 text of String values.
//
// Every executable holds the Unicode and single-byte charsets. The East Asian ones need large tables, which
// are linked only where the front end asks for them: read encoding settings with
// frontend/lowering/encodings.h.
#pragma once

#include "runtime/base/arena.h"

#include <string>

namespace ktrc {

struct Charset;

class Encoding {
public:
  /// Matches in any case. An empty name means the run's default. Throws for an unknown one.
  static Encoding named(std::string_view name);
  static std::optional<Encoding> find(std::string_view name);
  static Encoding utf8();

  /// Java's canonical name.
  std::string_view name() const;
  bool isUtf8() const;
  /// Whether ASCII text is stored as it is.
  bool extendsAscii() const;
  /// The symbol that an executable must link to use this encoding, if any.
  std::string_view tableSymbol() const;
  bool operator==(const Encoding &) const = default;

  /// Java's `new String(bytes, charset)`: invalid bytes become U+FFFD. It may return `bytes` itself.
  Str decode(Arena &arena, std::string_view bytes) const;
  /// The same for the content of a file, where invalid bytes throw unless the run tolerates them.
  Str decodeChecked(Arena &arena, std::string_view bytes) const;
  /// Java's `getBytes(charset)`: what the charset lacks becomes `?`. It may return `text` itself.
  std::string_view encode(Arena &arena, Str text) const;

  // For streams, which come in pieces.

  /// Drops a byte order mark from the start of a file, and gives the encoding that the mark names, or this.
  Encoding afterByteOrderMark(std::string_view &bytes) const;
  /// What Java writes at the start of a stream, and `encodePiece` leaves out.
  std::string_view byteOrderMark() const;
  std::string_view encodePiece(Arena &arena, Str text) const;

  struct Progress {
    size_t read;
    size_t written;
  };
  /// A byte that is never part of UTF-8.
  static constexpr char invalidMark = '\xFF';
  /// Decodes into room for three times as many bytes, writing `invalidMark` for what is invalid. Unless the
  /// piece is the last, a character that it cuts short stays unread.
  Progress decodePiece(std::string_view bytes, char *out, bool isLast) const;
  /// Throws the error for text that is invalid in this encoding.
  [[noreturn]] void failInvalid(std::string_view subject = "the text") const;

private:
  explicit Encoding(const Charset &charset) : charset(&charset) {}

  Str decodeMarked(Arena &arena, std::string_view bytes) const;

  const Charset *charset;
};

/// Strict: a surrogate is invalid. Reads nothing past the end.
bool isValidUtf8(std::string_view bytes);

} // namespace ktrc
