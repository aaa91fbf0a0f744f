#include "runtime/xml/plain_text.h"

#include "runtime/base/error.h"
#include "runtime/io/path.h"
#include "runtime/xml/escape.h"
#include "runtime/xml/parser.h"

#include <algorithm>

namespace ktrc::xml {

static void writeEvent(Output &out, Parser &parser, Event event, int64_t linesWritten) {
  if (event == Event::Start) {
    out << "<" << parser.name
        << std::string(std::max<int64_t>(0, parser.position().line - 1 - linesWritten), '\n');
    for (const Attribute &attribute : parser.attributes)
      out.attribute(attribute.name, attribute.value);
    out << ">";
  } else if (event == Event::End) {
    out << "</" << parser.name << ">";
  } else if (event == Event::Text || event == Event::CData) {
    out.text(parser.text);
  } else if (event == Event::Comment) {
    out << "<!--" << parser.text << "-->";
  } else if (event == Event::Instruction) {
    out << "<?" << parser.name << " " << parser.text << "?>";
  }
}

std::string addressOf(Str fileName) {
  std::string uri = "file://";
  for (char c : localPath(fileName))
    uri += isalnum(static_cast<unsigned char>(c)) || c == '/' || c == '.'
               ? std::string(1, c)
               : fmt::format("%{:02X}", static_cast<uint8_t>(c));
  return uri;
}

std::string plainText(Str source, bool isFile, bool allowsDocumentType) {
  Parser parser;
  if (isFile)
    parser.open(std::make_unique<InputFile>(localPath(source)), Encoding::utf8());
  else
    parser.open(source);
  std::string text;
  int64_t lines = 0;
  Arena arena;
  for (Event event; (event = parser.next()) != Event::Done; arena.reset()) {
    if (event == Event::DocumentType && !allowsDocumentType)
      parser.failHere("a DOCTYPE is not allowed");
    Output out(arena, {Dialect::Transformer});
    writeEvent(out, parser, event, lines);
    Str piece = out.finish();
    lines += std::ranges::count(piece, '\n');
    text += piece;
    if (text.size() > INT32_MAX)
      parser.failHere("the document is larger than 2 GiB");
  }
  return text;
}

} // namespace ktrc::xml
