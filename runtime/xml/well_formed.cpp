// Whether bytes are well-formed XML. Namespaces are not checked, and nothing external is loaded.
#include "runtime/xml/well_formed.h"

#include "runtime/base/builtin.h"
#include "runtime/encoding/encoding.h"
#include "runtime/io/file_pieces.h"
#include "runtime/text/wtf8.h"

#include <expat.h>

namespace ktrc {
namespace {

/// Expat knows only Unicode and Latin-1 by itself. This describes the other single-byte encodings.
int describeEncoding(void *arena, const XML_Char *name, XML_Encoding *description) {
  std::optional<Encoding> encoding = Encoding::find(name);
  if (!encoding || !encoding->tableSymbol().empty())
    return XML_STATUS_ERROR;
  for (int byte = 0; byte < 256; ++byte) {
    char bytes[1 + overread] = {static_cast<char>(byte)};
    Str character = encoding->decode(*static_cast<Arena *>(arena), {bytes, 1});
    size_t at = 0;
    description->map[byte] = character.empty() ? -1 : static_cast<int>(nextCodePoint(character, at));
  }
  return XML_STATUS_OK;
}

class Checker {
public:
  explicit Checker(Arena &arena) { XML_SetUnknownEncodingHandler(parser, describeEncoding, &arena); }
  Checker(const Checker &) = delete;
  ~Checker() { XML_ParserFree(parser); }

  /// Whether all is well so far.
  bool add(std::string_view bytes, bool isLast) {
    isWell =
        isWell && XML_Parse(parser, bytes.data(), static_cast<int>(bytes.size()), isLast) == XML_STATUS_OK;
    return isWell;
  }

  std::string fault() const {
    return "line " + std::to_string(XML_GetCurrentLineNumber(parser)) + ": " +
           XML_ErrorString(XML_GetErrorCode(parser));
  }

private:
  XML_Parser parser = XML_ParserCreate(nullptr);
  bool isWell = true;
};

bool isWellFormed(Context &context, Bytes bytes) noexcept {
  return Checker(context.arena).add(bytes.view, true);
}

bool isWellFormedFile(Context &context, Str path) { return findXmlFault(context.arena, path).empty(); }

} // namespace

std::string findXmlFault(Arena &arena, std::string_view path) {
  Checker checker(arena);
  forEachPiece(path, [&](std::string_view piece) { checker.add(piece, false); });
  return checker.add({}, true) ? "" : checker.fault();
}

KTRC_BUILTIN(xml_is_well_formed, isWellFormed, Pure);
KTRC_BUILTIN(xml_is_well_formed_file, isWellFormedFile, Reads);

} // namespace ktrc
