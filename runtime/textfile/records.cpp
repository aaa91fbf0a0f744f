#include "runtime/textfile/records.h"

#include "runtime/textfile/byte_search.h"

namespace ktrc {

void Records::clear() {
  count = consumed = lines = 0;
  bounds.resize(0);
  rewritten.resize(0);
  starts.clear();
  fault.reset();
}

size_t Records::startOf(size_t index) const {
  if (index >= count)
    return consumed;
  return starts.empty() ? *record(index) + 1U : starts[index];
}

RecordWriter::RecordWriter(Records &records, const RecordShape &shape, Encoding fileEncoding, bool isValid)
    : fileEncoding(fileEncoding), records(records), shape(shape), isValid(isValid) {
  records.stride = shape.fields.size();
  records.bounds.resize(0);
  records.bounds.push(UINT32_MAX);
}

void RecordWriter::endField() {
  records.bounds.push(records.rewritten.size());
  records.rewritten.push('\n');
}

void RecordWriter::store(Str text) {
  if (added++ >= records.stride)
    return;
  TextBuffer &out = records.rewritten;
  if (text.empty() || (text.front() != shape.quote && text.back() != '\r')) [[likely]] {
    out.resize(copyInBlocks(out.reserve(text.size()), text) - out.data());
  } else {
    out.push(shape.quote);
    for (char byte : text) {
      if (byte == shape.quote)
        out.push(byte);
      out.push(byte);
    }
    out.push(shape.quote);
  }
  endField();
}

std::optional<Str> RecordWriter::decode(std::string_view bytes, Encoding encoding, size_t fieldCount) {
  try {
    return added < records.stride ? encoding.decodeChecked(arena, bytes) : Str();
  } catch (const Error &) {
    if (!shape.marksInvalidText)
      fileEncoding.failInvalid(fieldCount == 1 ? fmt::format("field `{}`", shape.fields[added].text())
                                               : "the line");
  }
  for (size_t i = 0; i < fieldCount; ++i)
    store(arena.copy({&Encoding::invalidMark, 1}));
  return std::nullopt;
}

std::optional<Str> RecordWriter::validated(Str text, size_t fieldCount) {
  return isValid || isAscii(text) ? text : decode(text, Encoding::utf8(), fieldCount);
}

void RecordWriter::add(Str text) {
  if (std::optional<Str> valid = validated(text, 1))
    store(*valid);
}

void RecordWriter::addEncoded(std::string_view bytes) {
  if (isAscii(bytes) && fileEncoding.extendsAscii())
    store(bytes);
  else if (std::optional<Str> text = decode(bytes, fileEncoding, 1))
    store(*text);
}

void RecordWriter::finishRecord(size_t start) {
  for (; added < records.stride; ++added) {
    records.rewritten.push(shape.quote);
    endField();
  }
  added = 0;
  records.starts.push_back(start);
  ++records.count;
  if (arena.footprint() > 0)
    arena.reset();
}

size_t countLines(Str text) {
  size_t lines = text.ends_with("\r") && text.data()[text.size()] == '\n';
  for (size_t at = 0; at < text.size(); at += 16) {
    const char *block = text.data() + at;
    uint32_t ends = findByte16(block, '\n') | (findByte16(block, '\r') & ~findByte16(block + 1, '\n'));
    lines += __builtin_popcount(ends & ((1U << std::min<size_t>(16, text.size() - at)) - 1));
  }
  return lines;
}

} // namespace ktrc
