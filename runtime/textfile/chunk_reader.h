// Reads a file in chunks of UTF-8 that end with a line. It does not validate: invalid bytes of a UTF-8 file
// stay as they are, and those of other encodings become Encoding::invalidMark.
#pragma once

#include "runtime/encoding/encoding.h"
#include "runtime/io/input_file.h"
#include "runtime/textfile/padded_buffer.h"

namespace ktrc {

constexpr bool isLineEnd(char byte) { return byte == '\n' || byte == '\r'; }

struct ChunkOptions {

  /// Leaves the bytes in the file's encoding.
  bool isRaw = false;
  /// For a file with no line ends: chunks hold a whole number of records of this size.
  size_t recordSize = 0;
  /// If not, a carriage return ends lines only in a file with no line feed at all.
  bool returnEndsLine = true;
};

class ChunkReader {
public:
  /// Reads the start of the file, where a byte order mark overrides the encoding.
  ChunkReader(std::unique_ptr<InputFile> input, Encoding declared, const ChunkOptions &options);

  /// Replaces the text with the next chunk. Returns false for the last one, which may be empty.
  bool read(TextBuffer &text);
  Encoding encoding() const { return fileEncoding; }
  /// Before the first `read`: gives the line at an offset, without taking it, and moves the offset past it.
  std::optional<std::string> peekLine(size_t &at);
  const std::string &path() const { return file->path(); }

private:
  void readMore(TextBuffer &text, size_t wanted);
  void decodeRaw(TextBuffer &text);
  /// The size of the chunk that the text holds, or zero. No line ends before `from`.
  size_t findCut(Str text, size_t from) const;

  std::unique_ptr<InputFile> file;
  Encoding fileEncoding;
  ChunkOptions options;
  size_t readSize;
  bool isTranscoded = false;
  bool hasEnded = false;
  bool isFirst = true;
  /// Read but not decoded.
  TextBuffer raw;
  /// Decoded, but past the last chunk.
  TextBuffer rest;
};

} // namespace ktrc
