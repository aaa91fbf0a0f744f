// Checks that files are well-formed XML. External entities are not fetched.
#include "runtime/encoding/encoding.h"
#include "runtime/io/input_file.h"
#include "runtime/job/file_work.h"
#include "runtime/text/wtf8.h"

#include <expat.h>

namespace ktrc {

/// Teaches the parser the single-byte encodings that it lacks.
static int describeEncoding(void *, const char *name, XML_Encoding *table) noexcept {
  std::optional<Encoding> encoding = Encoding::find(name);
  if (!encoding || !encoding->tableSymbol().empty())
    return XML_STATUS_ERROR;
  Arena arena;
  for (int code = 0; code < 256; ++code) {
    auto byte = static_cast<char>(code);
    size_t at = 0;
    char32_t point = nextCodePoint(encoding->decode(arena, arena.copy({&byte, 1})), at);
    table->map[code] = point == 0xFFFD ? -1 : static_cast<int>(point);
  }
  return XML_STATUS_OK;
}

static void checkXml(const std::string &path) {
  InputFile file(path);
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> owner(XML_ParserCreate(nullptr), XML_ParserFree);
  XML_Parser parser = owner.get();
  XML_SetUnknownEncodingHandler(parser, describeEncoding, nullptr);
  std::string buffer(size_t{64} << 10, '\0');
  for (size_t size = 1; size > 0;) {
    size = file.read(buffer.data(), buffer.size());
    if (XML_Parse(parser, buffer.data(), static_cast<int>(size), size == 0) != XML_STATUS_OK)
      fail("'{}' is not well formed at line {}: {}", path, XML_GetCurrentLineNumber(parser),
           XML_ErrorString(XML_GetErrorCode(parser)));
  }
}

static bool areWellFormed(EntryRun &run) {
  return treatEachFile(run, readLines(run, {"name", "wildcard"}),
                       [](const std::string &path, const Line &) { checkXml(path); });
}
KTRC_ENTRY(xml_well_formed, areWellFormed);

} // namespace ktrc
