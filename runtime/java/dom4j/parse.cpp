// Parses XML. Expat has the last word, but costs microseconds to start, so a scanner first tries for plain
// documents: elements, attributes and text, with no namespaces. It declines all else, and whatever looks
// wrong.
#include "runtime/java/dom4j/document.h"
#include "runtime/java/support.h"
#include "runtime/text/compare.h"

#include <algorithm>
#include <expat.h>

namespace ktrc::java {

void XmlDocument::trace(Collector &collector) {
  XmlPart *moved = parts.data();
  collector.moveItems(moved, parts.size(), parts.size());
  parts = {moved, parts.size()};
  for (XmlPart &part : parts) {
    collector.visit(part.name);
    collector.visit(part.text);
  }
}

namespace {

using Kind = XmlPart::Kind;

class Tree {
public:
  void clear() {
    parts.clear();
    open.clear();
  }
  void add(Kind kind, Str name, Str text = {}) { parts.push_back({kind, false, name, text}); }
  void addLine(Kind kind, Str name, Str text = {}) {
    if (!open.empty())
      parts[open.back()].holdsLines = true;
    add(kind, name, text);
  }
  void openElement(Str name) {
    addLine(Kind::Open, name);
    open.push_back(parts.size() - 1);
  }
  Str openName() const { return parts[open.back()].name; }
  void closeElement() {
    add(Kind::Close, openName());
    open.pop_back();
  }

  std::vector<XmlPart> parts;
  std::vector<size_t> open;
};

class PlainScanner {
public:
  PlainScanner(Arena &arena, Str text, Tree &tree)
      : arena(arena), tree(tree), at(text.begin()), end(text.end()) {}

  bool scan() {
    if (Str(at, end).starts_with("<?xml version=\"1.0\""))
      for (Str rest : {"?>", " encoding=\"UTF-8\"?>"})
        if (Str(at + 19, end).starts_with(rest)) {
          at += 19 + rest.size();
          break;
        }
    skipBlanks();
    if (!take('<') || !startTag())
      return false;
    while (!tree.open.empty()) {
      Str text;
      if (!takeText('<', text))
        return false;
      if (!text.empty())
        tree.add(Kind::Text, {}, text);
      if (!(take('/') ? endTag() : startTag()))
        return false;
    }
    skipBlanks();
    return at == end;
  }

private:
  static bool startsName(char c) { return static_cast<unsigned>((c | 0x20) - 'a') < 26 || c == '_'; }

  bool take(char c) { return at < end && *at == c && (++at, true); }
  bool skipBlanks() {
    const char *start = at;
    while (at < end && (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r'))
      ++at;
    return at != start;
  }

  Str takeName() {
    const char *start = at;
    if (at < end && startsName(*at))
      while (at < end &&
             (startsName(*at) || static_cast<unsigned>(*at - '0') < 10 || *at == '-' || *at == '.'))
        ++at;
    return {start, at};
  }

  /// Finds the next byte that may need a look: markup, a control character, or the start of a surrogate or of
  /// U+FFFE, which XML forbids.
  void skipPlainBytes(char terminator) {
    for (; at < end; at += 16) {
      __m128i bytes = load16(at);
      auto is = [&](char c) { return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(c)); };
      __m128i control = _mm_cmpeq_epi8(_mm_min_epu8(bytes, _mm_set1_epi8(0x1F)), bytes);
      if (int found = _mm_movemask_epi8(is(terminator) | is('<') | is('&') | is(']') | is('\xED') |
                                        is('\xEF') | control)) {
        at += __builtin_ctz(found);
        return;
      }
    }
  }

  /// Reads up to and including the terminator.
  bool takeText(char terminator, Str &text) {
    const char *start = at;
    bool hasReferences = false;
    for (skipPlainBytes(terminator); at < end && *at != terminator; ++at, skipPlainBytes(terminator)) {
      hasReferences |= *at == '&';
      if (*at != '&' && (terminator != '<' || (*at != '\n' && *at != '\t')))
        return false;
    }
    if (at >= end)
      return false;
    text = {start, at++};
    return !hasReferences || replaceReferences(text);
  }

  bool replaceReferences(Str &text) {
    constexpr std::pair<Str, char> known[] = {
        {"&lt;", '<'}, {"&gt;", '>'}, {"&amp;", '&'}, {"&quot;", '"'}, {"&apos;", '\''}};
    char *start = arena.allocate(text.size()), *out = start;
    while (!text.empty()) {
      const auto *reference =
          std::ranges::find_if(known, [&](auto &each) { return text.starts_with(each.first); });
      if (reference == std::end(known) && text[0] == '&')
        return false;
      *out++ = text[0] == '&' ? reference->second : text[0];
      text.remove_prefix(text[0] == '&' ? reference->first.size() : 1);
    }
    text = {start, out};
    return true;
  }

  bool attribute() {
    Str name = takeName(), value;
    if (name.empty() || name == "xmlns" || !take('=') || !(take('"') || take('\'')) ||
        !takeText(at[-1], value))
      return false;
    for (auto earlier = tree.parts.rbegin(); earlier->kind == Kind::Attribute; ++earlier)
      if (equalText(earlier->name, name))
        return false;
    tree.add(Kind::Attribute, name, value);
    return true;
  }

  bool startTag() {
    Str name = takeName();
    if (name.empty())
      return false;
    tree.openElement(name);
    while (skipBlanks() && at < end && *at != '>' && *at != '/')
      if (!attribute())
        return false;
    if (take('/'))
      tree.closeElement();
    return take('>');
  }

  bool endTag() {
    Str name = tree.openName();
    if (static_cast<size_t>(end - at) <= name.size() || !equalText({at, name.size()}, name))
      return false;
    at += name.size();
    tree.closeElement();
    return take('>');
  }

  Arena &arena;
  Tree &tree;
  const char *at;
  const char *end;
};

/// It loads nothing external.
class ExpatReader {
public:
  ExpatReader(Arena &arena, Tree &tree) : arena(arena), tree(tree) {
    XML_SetUserData(parser, this);
    XML_SetReturnNSTriplet(parser, 1);
    XML_SetStartNamespaceDeclHandler(parser, handler<&ExpatReader::declareNamespace>);
    XML_SetElementHandler(parser, handler<&ExpatReader::startElement>, handler<&ExpatReader::endElement>);
    XML_SetCharacterDataHandler(parser, handler<&ExpatReader::addCharacters>);
    XML_SetCdataSectionHandler(parser, handler<&ExpatReader::endText>, handler<&ExpatReader::endCData>);
    XML_SetCommentHandler(parser, handler<&ExpatReader::addComment>);
    XML_SetProcessingInstructionHandler(parser, handler<&ExpatReader::addInstruction>);
    XML_SetDoctypeDeclHandler(parser, handler<&ExpatReader::startDocType>, handler<&ExpatReader::endDocType>);
  }
  ExpatReader(const ExpatReader &) = delete;
  ~ExpatReader() { XML_ParserFree(parser); }

  void read(Str text) {
    if (XML_Parse(parser, text.data(), static_cast<int>(text.size()), 1) != XML_STATUS_OK)
      throwJava("org.dom4j.DocumentException",
                fmt::format("Error on line {} of document : {}", XML_GetCurrentLineNumber(parser),
                            XML_ErrorString(XML_GetErrorCode(parser))));
  }

private:
  template <auto method, class... Arguments>
  static void handler(void *self, Arguments... arguments) {
    (static_cast<ExpatReader *>(self)->*method)(arguments...);
  }

  /// Expat gives `local`, `uri|local` or `uri|local|prefix`.
  Str qualified(Str name) {
    size_t first = name.find(separator), last = name.rfind(separator);
    if (first == last)
      return arena.copy(name.substr(last + 1));
    return arena.copy(fmt::format("{}:{}", name.substr(last + 1), name.substr(first + 1, last - first - 1)));
  }

  void declareNamespace(const char *prefix, const char *uri) {
    Str name = arena.copy(prefix ? fmt::format("xmlns:{}", prefix) : "xmlns");
    declarations.push_back({Kind::Attribute, false, name, arena.copy(uri ? uri : "")});
  }
  void startElement(const char *name, const char **attributes) {
    endText();
    tree.openElement(qualified(name));
    tree.parts.insert(tree.parts.end(), declarations.begin(), declarations.end());
    declarations.clear();
    for (; *attributes; attributes += 2)
      tree.add(Kind::Attribute, qualified(attributes[0]), arena.copy(attributes[1]));
  }
  void endElement(const char *) {
    endText();
    tree.closeElement();
  }
  void addCharacters(const char *characters, int count) { pending.append(characters, count); }
  void endText() {
    if (!pending.empty())
      tree.add(Kind::Text, {}, arena.copy(std::exchange(pending, {})));
  }
  void endCData() { tree.add(Kind::CData, {}, arena.copy(std::exchange(pending, {}))); }
  void addComment(const char *text) {
    endText();
    if (!isInDocType && *text)
      tree.addLine(Kind::Comment, {}, arena.copy(text));
  }
  void addInstruction(const char *target, const char *text) {
    endText();
    if (!isInDocType)
      tree.add(Kind::Instruction, arena.copy(target), arena.copy(text));
  }
  /// dom4j writes it before any comment.
  void startDocType(const char *name, const char *systemId, const char *publicId, int) {
    std::string ids = publicId ? fmt::format(" PUBLIC \"{}\"", publicId) : systemId ? " SYSTEM" : "";
    ids += systemId ? fmt::format(" \"{}\"", systemId) : "";
    tree.parts.insert(tree.parts.begin(), {Kind::DocType, false, arena.copy(name), arena.copy(ids)});
    isInDocType = true;
  }
  void endDocType() { isInDocType = false; }

  static constexpr char separator = '\x01';

  Arena &arena;
  Tree &tree;
  XML_Parser parser = XML_ParserCreateNS("UTF-8", separator);
  std::string pending;
  std::vector<XmlPart> declarations;
  bool isInDocType = false;
};

} // namespace

static XmlDocument &parse(Context &context, Str text) {
  thread_local Tree tree;
  tree.clear();
  if (!PlainScanner(context.arena, text, tree).scan()) {
    tree.clear();
    ExpatReader(context.arena, tree).read(text);
  }
  auto &document = makeObject<XmlDocument>(context);
  document.parts = {objectArena(context).allocateArray<XmlPart>(tree.parts.size()), tree.parts.size()};
  std::ranges::copy(tree.parts, document.parts.begin());
  if (context.heap)
    for (XmlPart &part : document.parts)
      part = {part.kind, part.holdsLines, kept(context, part.name), kept(context, part.text)};
  return document;
}
KTRC_BUILTIN(java_xml_parse, parse, Reads);

KTRC_JAVA_CLASS(DocumentHelper, "org.dom4j.DocumentHelper", Object,
                "static Document parseText(String) = java.xml_parse($0)");

} // namespace ktrc::java
