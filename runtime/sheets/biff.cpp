#include "runtime/sheets/biff.h"

#include "runtime/io/input_file.h"
#include "runtime/sheets/compound_file.h"
#include "runtime/text/wtf8.h"

#include <algorithm>

namespace ktrc::sheets::biff {

/// Reads from a Begin to its End. A chart within a sheet has its own pair.
static Records readSubstream(Str stream, size_t at) {
  Records records;
  for (int depth = 0; records.empty() || depth > 0;) {
    if (at + 4 > stream.size() || at + 4 + readAt<uint16_t>(stream, at + 2) > stream.size())
      fail("the record at offset {} is cut short", at);
    auto id = readAt<uint16_t>(stream, at);
    if (id == FilePass)
      fail("it is encrypted");
    records.push_back({id, std::string(stream.substr(at + 4, readAt<uint16_t>(stream, at + 2)))});
    at += 4 + records.back().data.size();
    depth += (id == Begin) - (id == End);
  }
  return records;
}

Book Book::read(const std::string &path) {
  std::string bytes = readFile(path);
  try {
    CompoundFile file(bytes);
    if (!file.has("Workbook"))
      fail("{}", file.has("Book")               ? "it is of Excel 95 or older; save it in a later format"
                 : file.has("EncryptedPackage") ? "it is encrypted"
                                                : "it is another kind of Office file");
    std::string stream = file.read("Workbook");
    Book book{readSubstream(stream, 0), {}, file.has("_VBA_PROJECT_CUR")};
    Arena arena;
    for (const Record &record : book.globals)
      if (record.id == BoundSheet)
        book.sheets.push_back({std::string(StringReader({&record, 1}, 6).read<uint8_t>(arena)),
                               readAt<uint16_t>(record.data, 4),
                               readSubstream(stream, readAt<uint32_t>(record.data, 0))});
    return book;
  } catch (const Error &error) {
    fail("cannot read the workbook '{}': {}", path, error.message);
  }
}

std::string Book::write() const {
  std::string stream;
  auto put = [&](uint16_t id, Str data) {
    // These hold offsets or sums that an edit makes wrong, and readers do without them.
    if (id != RowIndex && id != RowBlock && id != StringIndex && id != XfChecksum && id != TabIds)
      stream.append(bytesOf(id, static_cast<uint16_t>(data.size()))).append(data);
  };
  std::vector<size_t> offsetFields;
  for (const Record &record : globals) {
    if (record.id != BoundSheet)
      put(record.id, record.data);
    for (size_t i = offsetFields.size(); record.id == BoundSheet && i < sheets.size(); ++i) {
      auto [name, length] = encodeString(sheets[i].name);
      offsetFields.push_back(stream.size() + 4);
      put(BoundSheet, bytesOf(0U, sheets[i].state, static_cast<uint8_t>(length)) + name);
    }
  }
  for (size_t i = 0; i < sheets.size(); ++i) {
    writeAt(stream, offsetFields[i], static_cast<uint32_t>(stream.size()));
    for (const Record &record : sheets[i].records)
      put(record.id, record.data);
  }
  return compoundFileOf("Workbook", std::move(stream));
}

void StringReader::nextRecord() {
  if (records.size() < 2 || records[1].id != Continue)
    fail("a string is cut short");
  offset -= records.front().data.size();
  records = records.subspan(1);
}

Str StringReader::readUnits(Arena &arena, size_t count) {
  constexpr uint8_t wide = 1, hasPhonetics = 4, hasRuns = 8;
  auto flags = take<uint8_t>();
  size_t trailing = flags & hasRuns ? take<uint16_t>() * size_t{4} : 0;
  trailing += flags & hasPhonetics ? take<uint32_t>() : 0;
  std::u16string units;
  while (units.size() < count) {
    // Where characters go on in the next record, it says anew how wide they are.
    if (offset >= records.front().data.size())
      flags = take<uint8_t>();
    units += flags & wide ? take<uint16_t>() : take<uint8_t>();
  }
  for (offset += trailing; offset > records.front().data.size();)
    nextRecord();
  return fromUtf16(arena, units);
}

std::pair<std::string, size_t> encodeString(Str text) {
  if (std::ranges::all_of(text, isAsciiByte))
    return {std::string(1, 0).append(text), text.size()};
  Arena arena;
  std::u16string_view units = toUtf16(arena, arena.copy(text));
  return {std::string(1, 1).append(reinterpret_cast<const char *>(units.data()), 2 * units.size()),
          units.size()};
}

} // namespace ktrc::sheets::biff
