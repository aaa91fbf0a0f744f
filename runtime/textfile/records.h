// The records of one chunk, in the one form that stages read (record_inline.cpp).
//
// A record is a pointer into an array of offsets: field i lies between the bytes at offsets i and i + 1. A
// field that starts with the quote byte is enclosed in it, with inner ones doubled, and the quote alone is
// null. The last field may end in a carriage return that is no part of it. Regular CSV has this form already,
// so it is only indexed; anything else is rewritten by a RecordWriter.
#pragma once

#include "runtime/base/attr.h"
#include "runtime/base/error.h"
#include "runtime/encoding/encoding.h"
#include "runtime/textfile/padded_buffer.h"

namespace ktrc {

/// The quote byte for an enclosure: itself if it can be, or else a byte that no UTF-8 holds.
constexpr char quoteByteFor(Str enclosure) {
  bool isUsable = enclosure.size() == 1 && enclosure[0] > '\r' && enclosure[0] < '\x7F';
  return isUsable ? enclosure[0] : '\xFE';
}

struct Records {
  void clear();
  const uint32_t *record(size_t index) const { return bounds.data() + index * stride; }
  /// Where a record starts in the source text. Past the last record, where the unread rest starts.
  size_t startOf(size_t index) const;

  /// What the offsets count from: the source text, or `rewritten`.
  const char *base = nullptr;
  PaddedBuffer<uint32_t> bounds;
  size_t stride = 0;
  size_t count = 0;
  /// The bytes of source text that were read, and the lines in them. The rest is an unfinished record.
  size_t consumed = 0;
  size_t lines = 0;
  /// Why the record after the last cannot be read.
  std::optional<Error> fault;

  TextBuffer rewritten;
  std::vector<uint32_t> starts;
};

/// What a step wants of each record.
struct RecordShape {
  /// The names of the fields.
  std::span<const Attr> fields;
  char quote;
  /// Whether a field with invalid text becomes Encoding::invalidMark, for the stage to reject, or is a fault.
  bool marksInvalidText;
};

class RecordWriter {
public:
  /// `isValid` says that all of the source text is valid UTF-8.
  RecordWriter(Records &records, const RecordShape &shape, Encoding fileEncoding, bool isValid);

  /// Adds a piece of the source text as the next field. Surplus fields are dropped.
  void add(Str text);
  /// The same for bytes in the file's encoding.
  void addEncoded(std::string_view bytes);
  /// The text if it is valid or may be repaired. Otherwise nothing, and the next fields are added as invalid.
  std::optional<Str> validated(Str text, size_t fieldCount);
  /// Fills the record up with nulls.
  void finishRecord(size_t start);

  size_t fieldsAdded() const { return added; }
  const Encoding fileEncoding;
  /// For what a tokenizer must make before it can add it. It is emptied after each record.
  Arena arena;

private:
  std::optional<Str> decode(std::string_view bytes, Encoding encoding, size_t fieldCount);
  void store(Str text);
  void endField();

  Records &records;
  const RecordShape &shape;
  bool isValid;
  size_t added = 0;
};

/// Counts line feeds, and returns that no line feed follows.
size_t countLines(Str text);

} // namespace ktrc
