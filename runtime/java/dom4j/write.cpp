// dom4j's XMLWriter, with its blanks and line breaks to the byte.
#include "runtime/base/ascii.h"
#include "runtime/java/dom4j/document.h"
#include "runtime/java/support.h"
#include "runtime/script/struct.h"
#include "runtime/text/trim.h"

#include <algorithm>

namespace ktrc::java {
namespace {

using Kind = XmlPart::Kind;

/// The fields of the struct that is an OutputFormat.
struct OutputFormat {
  explicit OutputFormat(const Value *fields)
      : indent(fields[0].text()), lineSeparator(fields[1].text()), encoding(fields[2].text()),
        newlines(fields[3].integer), trimsText(fields[4].integer), padsText(fields[5].integer),
        suppressesDeclaration(fields[6].integer), omitsEncoding(fields[7].integer),
        breaksAfterDeclaration(fields[8].integer), expandsEmptyElements(fields[9].integer) {}

  Str indent, lineSeparator, encoding;
  bool newlines, trimsText, padsText, suppressesDeclaration, omitsEncoding, breaksAfterDeclaration,
      expandsEmptyElements;
};

class XmlWriter {
public:
  XmlWriter(Arena &arena, OutputFormat format)
      : arena(arena), format(format), out(TextBuilder::start(arena, 1024)),
        isAsciiOnly(format.encoding == "US-ASCII") {}

  Str write(std::span<const XmlPart> parts) {
    elements.assign(1, {});
    namespaces.clear();
    if (!format.suppressesDeclaration)
      writeDeclaration();
    for (const XmlPart *part = parts.data(), *end = part + parts.size(); part != end; ++part)
      part = writePart(part);
    breakLine();
    return out.finish(arena);
  }

private:
  struct Element {
    bool holdsLines = false;
    bool preservesSpace = false;
    /// Something other than text has been written in it. To dom4j, a namespace is such a child.
    bool hasMarkup = false;
    size_t outerNamespaces = 0;
  };

  void put(char c) { out.append(arena, c); }
  template <size_t size>
  void put(const char (&literal)[size]) {
    out.append(arena, {literal, size - 1});
  }
  void putValue(Str text) {
    copyInBlocks(out.reserve(arena, text.size() + 16), text);
    out.size += static_cast<uint32_t>(text.size());
  }
  void breakLine() {
    if (format.newlines)
      putValue(format.lineSeparator);
  }
  void startLine() {
    breakLine();
    for (size_t level = 1; level < elements.size(); ++level)
      putValue(format.indent);
  }

  void writeDeclaration() {
    put("<?xml version=\"1.0\"");
    if (!format.omitsEncoding) {
      put(" encoding=\"");
      putValue(format.encoding == "UTF8" ? arena.copy("UTF-8") : format.encoding);
      put('"');
    }
    put("?>");
    if (format.breaksAfterDeclaration)
      putValue(format.lineSeparator);
  }

  /// With `collapses`, blanks at the ends go, and each other run of them becomes one.
  void putEscaped(Str text, bool inAttribute, bool collapses) {
    text = collapses ? trimAscii(text) : text;
    // The longest that one byte becomes is `&quot;`.
    char *start = out.reserve(arena, 6 * text.size() + 16), *to = start;
    auto emit = [&](Str piece) { to += piece.copy(to, piece.size()); };
    for (size_t at = 0; at < text.size(); ++at) {
      auto c = static_cast<unsigned char>(text[at]);
      if (c >= 0x80 && isAsciiOnly) {
        to = fmt::format_to(to, "&#{};", static_cast<uint32_t>(nextCodePoint(text, at)));
        --at;
      } else if (c == '<' || c == '>' || c == '&' || (c == '"' && inAttribute)) {
        emit(c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : "&quot;");
      } else if (c > ' ' || !collapses) {
        *to++ = text[at];
      } else if (to[-1] != ' ') {
        *to++ = ' ';
      }
    }
    out.size += static_cast<uint32_t>(to - start);
  }

  void putAttribute(const XmlPart &attribute) {
    put(' ');
    putValue(attribute.name);
    put("=\"");
    putEscaped(attribute.text, true, false);
    put('"');
  }

  static bool declaresNamespace(const XmlPart &part) {
    return part.kind == Kind::Attribute && (part.name == "xmlns" || part.name.starts_with("xmlns:"));
  }

  /// That of the element's own name comes first, and one that changes nothing is left out.
  void putNamespaces(Str elementName, std::span<const XmlPart> declarations) {
    size_t colon = elementName.find(':');
    std::string own = colon == Str::npos ? "xmlns" : fmt::format("xmlns:{}", elementName.substr(0, colon));
    for (bool wantsOwn : {true, false})
      for (const XmlPart &declaration : declarations) {
        auto outer = std::find_if(namespaces.rbegin(), namespaces.rend(),
                                  [&](const XmlPart *each) { return each->name == declaration.name; });
        if ((declaration.name == own) == wantsOwn &&
            declaration.text != (outer == namespaces.rend() ? Str() : (*outer)->text)) {
          namespaces.push_back(&declaration);
          putAttribute(declaration);
        }
      }
  }

  /// These give the last part that they wrote.
  const XmlPart *openElement(const XmlPart *open) {
    Element element{open->holdsLines, elements.back().preservesSpace, false, namespaces.size()};
    startLine();
    put('<');
    putValue(open->name);
    const XmlPart *next = open + 1;
    for (; declaresNamespace(*next); ++next)
      element.hasMarkup = true;
    if (element.hasMarkup)
      putNamespaces(open->name, {open + 1, next});
    for (; next->kind == Kind::Attribute; ++next) {
      putAttribute(*next);
      if (next->name == "xml:space")
        element.preservesSpace = next->text == "preserve";
    }
    if (next->kind == Kind::Close && !element.hasMarkup && !format.expandsEmptyElements) {
      put("/>");
      return next;
    }
    put('>');
    elements.push_back(element);
    return next - 1;
  }

  void closeElement(Str name) {
    Element element = elements.back();
    elements.pop_back();
    namespaces.resize(element.outerNamespaces);
    if (element.holdsLines)
      startLine();
    put("</");
    putValue(name);
    put('>');
  }

  void writeText(Str text, bool endsElement) {
    const Element &element = elements.back();
    bool trims = format.trimsText && !element.preservesSpace;
    size_t first = 0, last = text.size();
    if (trims && format.padsText && element.hasMarkup && isJavaWhitespace(nextCodePoint(text, first)))
      put(' ');
    putEscaped(text, false, trims);
    if (format.padsText && !endsElement && isJavaWhitespace(previousCodePoint(text, last)))
      put(' ');
  }

  void putEnclosed(Str before, Str text, Str after) {
    for (Str piece : {before, text, after})
      out.append(arena, piece);
  }

  const XmlPart *writePart(const XmlPart *part) {
    elements.back().hasMarkup |= part->kind != Kind::Text;
    switch (part->kind) {
    case Kind::Open:
      return openElement(part);
    case Kind::Close:
      closeElement(part->name);
      break;
    case Kind::Text:
      writeText(part->text, part[1].kind == Kind::Close);
      break;
    case Kind::CData:
      putEnclosed("<![CDATA[", part->text, "]]>");
      break;
    case Kind::Comment:
      if (format.newlines)
        startLine();
      putEnclosed("<!--", part->text, "-->");
      break;
    case Kind::Instruction:
      putEnclosed("<?", part->name, " ");
      putEnclosed(part->text, "?>", {});
      breakLine();
      break;
    default:
      putEnclosed("<!DOCTYPE ", part->name, part->text);
      put('>');
      breakLine();
    }
    return part;
  }

  static inline thread_local std::vector<Element> elementRoom;

  Arena &arena;
  OutputFormat format;
  TextBuilder out;
  bool isAsciiOnly;
  /// The document, and the elements that are open.
  std::vector<Element> &elements = elementRoom;
  std::vector<const XmlPart *> namespaces;
};

} // namespace

static Str textOfDocument(Context &context, const XmlDocument &document, const ScriptStruct &format) {
  return XmlWriter(context.arena, OutputFormat(format.fields)).write(document.parts);
}
KTRC_BUILTIN(java_xml_text, textOfDocument, Reads);

#define FORMAT(indent, newlines, trims, pads)                                                                \
  "struct.new('org.dom4j.io.OutputFormat', 'sss-------', " indent                                            \
  ", string.of_code_point(10), 'UTF-8', " newlines ", " trims ", " pads ", false, false, true, false)"
#define PLAIN FORMAT("''", "false", "false", "false")

// clang-format off
KTRC_JAVA_CLASS(OutputFormat, "org.dom4j.io.OutputFormat", Object,
  "new() = " PLAIN "\n"
  "new(String) = " FORMAT("$0", "false", "false", "false") "\n"
  "new(String, boolean) = " FORMAT("$0", "$1", "false", "false") "\n"
  "static Self createPrettyPrint() = " FORMAT("'  '", "true", "true", "true") "\n"
  "static Self createCompactFormat() = " FORMAT("''", "false", "true", "false") R"(
  void setIndent(String?) = struct.set($0, 0, value.or_else($1, ''))
  void setIndent(boolean) = struct.set($0, 0, value.select($1, '  ', ''))
  void setIndentSize(int) = struct.set($0, 0, string.times(' ', $1))
  void setLineSeparator(String) = struct.set($0, 1, $1)
  void setEncoding(String) = struct.set($0, 2, $1)
  void setNewlines(boolean) = struct.set($0, 3, $1)
  void setTrimText(boolean) = struct.set($0, 4, $1)
  void setPadText(boolean) = struct.set($0, 5, $1)
  void setSuppressDeclaration(boolean) = struct.set($0, 6, $1)
  void setOmitEncoding(boolean) = struct.set($0, 7, $1)
  void setNewLineAfterDeclaration(boolean) = struct.set($0, 8, $1)
  void setExpandEmptyElements(boolean) = struct.set($0, 9, $1)
)");
KTRC_JAVA_CLASS(Document, "org.dom4j.Document", Object,
  "String asXML() = java.xml_text($0, " PLAIN ")");
KTRC_JAVA_CLASS(XMLWriter, "org.dom4j.io.XMLWriter", Object,
  "new(Writer) = struct.new($class, 'oo', $0, " PLAIN ")" R"(
  new(Writer, OutputFormat) = struct.new($class, 'oo', $0, $1)
  void write(Document) = java.write(struct.get:Object($0, 0), java.xml_text($1, struct.get:Object($0, 1)))
  void flush() = java.flush(struct.get:Object($0, 0), false)
  void close() = java.flush(struct.get:Object($0, 0), true)
)");
// clang-format on

} // namespace ktrc::java
