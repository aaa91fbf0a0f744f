// Fields of a fixed size: at positions within a line, or one after another in a record of so many bytes.
#include "runtime/textfile/byte_search.h"
#include "runtime/textfile/tokenizer.h"

#include <algorithm>

namespace ktrc {

static std::vector<size_t> sizesOf(const Attr &list) {
  std::vector<size_t> sizes;
  for (const Attr &item : list.items())
    sizes.push_back(item.integer());
  return sizes;
}

static Str slice(Str text, size_t start, size_t size) {
  return text.substr(std::min(start, text.size()), size);
}

static size_t findLineEnd(Str text, size_t at) { return findAny(text, at, '\n', '\r'); }

namespace {

class PositionTokenizer final : public Tokenizer {
public:
  explicit PositionTokenizer(const Attr &settings)
      : Tokenizer(settings, quoteByteFor({})), positions(sizesOf(settings["positions"])),
        lengths(sizesOf(settings["lengths"])), countsBytes(settings["count_bytes"].flag()) {}

private:
  size_t read(Str text, size_t at, bool, RecordWriter *out) const override {
    size_t end = findLineEnd(text, at);
    while (end < text.size() && !endsLine(text, end))
      end = findLineEnd(text, end + 1);
    if (out)
      if (std::optional<Str> line = out->validated(text.substr(at, end - at), positions.size()))
        addFields(withoutReturns(out->arena, *line), *out);
    return end;
  }

  void addFields(Str line, RecordWriter &out) const {
    bool isPlain = isAscii(line);
    std::string_view bytes = countsBytes ? out.fileEncoding.encodePiece(out.arena, line) : line;
    for (size_t i = 0; i < positions.size(); ++i) {
      if (countsBytes)
        out.addEncoded(slice(bytes, positions[i], lengths[i]));
      else if (isPlain)
        out.add(slice(line, positions[i], lengths[i]));
      else
        out.add(utf16Substring(out.arena, line, positions[i], positions[i] + lengths[i]));
    }
  }

  std::vector<size_t> positions;
  std::vector<size_t> lengths;
  /// Rather than UTF-16 units.
  bool countsBytes;
};

class WidthTokenizer final : public Tokenizer {
public:
  explicit WidthTokenizer(const Attr &settings)
      : Tokenizer(settings, quoteByteFor({})), widths(sizesOf(settings["widths"])) {
    for (size_t width : widths)
      recordSize += width;
  }

  ChunkOptions chunkOptions() const override {
    return {.isRaw = true, .recordSize = hasLineEnds ? 0 : recordSize};
  }

private:
  size_t read(Str text, size_t at, bool isLast, RecordWriter *out) const override {
    Str record = text.substr(at, recordSize);
    if (hasLineEnds)
      record = record.substr(0, findLineEnd(record, 0));
    bool endsFile = isLast && text.find_first_not_of("\r\n", at + record.size()) == Str::npos;
    // An editor's line end after the last record is no record.
    if (!hasLineEnds && record.size() < recordSize &&
        (!isLast || record.find_first_not_of("\r\n") == Str::npos))
      return unfinished;
    // The widths may count the line end too, which then belongs to the last field.
    size_t end = at + record.size();
    if (Str whole = text.substr(at, recordSize);
        hasLineEnds && !record.empty() && whole.size() == recordSize &&
        (whole.substr(record.size()) == "\n" || whole.substr(record.size()) == "\r" ||
         whole.substr(record.size()) == "\r\n"))
      record = whole;
    if (out && record.size() < recordSize && !endsFile)
      fail("a record ends after {} bytes, but the widths of the fields add up to {}", record.size(),
           recordSize);
    for (size_t i = 0, start = 0; out && i < widths.size(); start += widths[i++])
      out->addEncoded(slice(record, start, widths[i]));
    return end;
  }

  std::vector<size_t> widths;
  size_t recordSize = 0;
};

} // namespace

std::unique_ptr<Tokenizer> makePositionTokenizer(const Attr &settings) {
  return std::make_unique<PositionTokenizer>(settings);
}
std::unique_ptr<Tokenizer> makeWidthTokenizer(const Attr &settings) {
  return std::make_unique<WidthTokenizer>(settings);
}

} // namespace ktrc
