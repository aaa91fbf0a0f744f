// Cuts text into records and fields. The base class deals with line ends and headers, and its subclasses with
// what lies between: separated fields, fields at fixed positions, or records of a fixed size.
#pragma once

#include "runtime/base/variables.h"
#include "runtime/textfile/chunk_reader.h"
#include "runtime/textfile/records.h"

namespace ktrc {

/// The line-end bytes that are passed over before the next record.
enum class Swallow : uint8_t { None, LineFeed, One, All };

/// What one chunk hands to the next, besides an unfinished record.
struct ReadState {
  int64_t headerLines = 0;
  Swallow swallow = Swallow::None;
};

/// The size that an unfinished record must reach before it is read again. Waiting for a huge one to double
/// keeps the work linear.
constexpr size_t retrySizeFor(size_t size) { return size > (1 << 20) ? 2 * size : 0; }

/// Immutable, so threads may share it.
class Tokenizer {
public:
  /// Takes the settings of the operator `text.read`.
  static std::unique_ptr<Tokenizer> create(const Attr &settings, const Variables &variables);
  Tokenizer(const Attr &settings, char quote);
  virtual ~Tokenizer() = default;

  /// Never throws for bad text, since the text may turn out not to start with a record: see Records::fault.
  void split(TextBuffer &text, bool isLast, Encoding encoding, ReadState &state, Records &records) const;

  ReadState initialState(int64_t headerLines) const;
  /// Finds the next line, which may hold enclosed line breaks, and moves `at` past it. Without one, `at` is
  /// left at the unfinished rest. Throws for bad text.
  std::optional<Str> nextLine(Str text, size_t &at, bool isLast, ReadState &state,
                              RecordWriter *out = nullptr) const;
  virtual ChunkOptions chunkOptions() const;
  /// Throws if the start of the file contradicts the step's settings, and returns any mere doubt.
  virtual std::string checkHeader(ChunkReader &, int64_t /*headerLines*/) const { return {}; }

protected:
  static constexpr size_t unfinished = Str::npos;

  /// Reads the record at an offset, and gives the offset of its end, or `unfinished`. There may be no writer.
  virtual size_t read(Str text, size_t at, bool isLast, RecordWriter *out) const = 0;
  /// Fills in all the records from an offset on without rewriting them, if that can be done.
  virtual bool index(TextBuffer &, size_t /*from*/, bool /*isLast*/, ReadState &, Records &) const {
    return false;
  }

  bool endsLine(Str text, size_t at) const {
    return text[at] == '\n' || (text[at] == '\r' && (returnEndsLine || text[at + 1] == '\n'));
  }
  /// Drops the returns that end no line, as Kettle does in the mixed format.
  Str withoutReturns(Arena &arena, Str text) const;
  Swallow swallowAfter(char lineEnd, bool hadSurplusFields) const;

  const RecordShape shape;
  const bool hasLineEnds;
  const bool returnEndsLine;
  const bool needsDosLineEnds;
  const bool skipsEmptyLines;
  /// CSV input's rule: a line end takes one more CR or LF with it, or all of them after surplus fields.
  const bool pairsLineEnds;
};

std::unique_ptr<Tokenizer> makeDelimitedTokenizer(const Attr &settings, const Variables &variables);
std::unique_ptr<Tokenizer> makePositionTokenizer(const Attr &settings);
std::unique_ptr<Tokenizer> makeWidthTokenizer(const Attr &settings);

} // namespace ktrc
