// The parser's grammar. A token that the window cuts short is read again after a refill.
#include "runtime/xml/parser.h"

#include "runtime/base/ascii.h"
#include "runtime/base/error.h"
#include "runtime/textfile/byte_search.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace ktrc::xml {

enum NameClass : uint8_t { NotInName, Continues, Starts };

static constexpr auto nameClasses = [] {
  std::array<NameClass, 256> classes{};
  for (int c = 0; c < 256; ++c) {
    if (c >= 0x80 || c == '_' || c == ':' || ((c | 32) >= 'a' && (c | 32) <= 'z'))
      classes[c] = Starts;
    else if ((c >= '0' && c <= '9') || c == '-' || c == '.')
      classes[c] = Continues;
  }
  return classes;
}();

static NameClass classOf(char byte) { return nameClasses[static_cast<unsigned char>(byte)]; }

bool isName(Str text) {
  return !text.empty() && classOf(text[0]) == Starts && std::ranges::all_of(text, classOf);
}

/// The name that starts here, or nothing.
static Str nameAt(const char *start) {
  const char *p = start;
  if (classOf(*p) == Starts)
    while (classOf(*++p)) {
    }
  return {start, p};
}

static const char *skipSpaces(const char *p) {
  while (isSpace(*p))
    ++p;
  return p;
}

/// The first of the bytes, or the zero that ends the window.
template <class... Bytes>
static const char *findFirst(const char *p, Bytes... wanted) {
  uint32_t found;
  while (!(found = findByte16(p, '\0', wanted...)))
    p += 16;
  return p + __builtin_ctz(found);
}

Parser::End Parser::cutShortOrFail(const char *place, std::string_view problem) {
  if (place < end)
    failAt(place, problem);
  return nullptr;
}

char32_t Parser::resolve(Str reference) {
  static constexpr std::pair<Str, char> predefined[] = {
      {"amp", '&'}, {"lt", '<'}, {"gt", '>'}, {"quot", '"'}, {"apos", '\''}};
  for (auto [entity, character] : predefined)
    if (reference == entity)
      return character;
  if (isName(reference))
    failAt(reference.data() - 1, fmt::format("the document itself does not define the entity '&{};', and "
                                             "external entities are never fetched",
                                             reference));
  if (!reference.starts_with('#'))
    failAt(reference.data() - 1, "'&' starts no reference; write it as '&amp;'");
  bool isHex = reference.starts_with("#x");
  uint32_t c = 0;
  const char *stop = std::from_chars(reference.begin() + 1 + isHex, reference.end(), c, isHex ? 16 : 10).ptr;
  if (stop != reference.end() || (c < 0x20 && !isSpace(static_cast<char>(c))) || isSurrogate(c) ||
      (c | 1) == 0xFFFF || c > 0x10FFFF)
    failAt(reference.data() - 1, fmt::format("'&{};' is no character of XML", reference.substr(0, 20)));
  return c;
}

Str Parser::unescape(Str raw, bool isAttribute) {
  hasUnescaped = true;
  char *start = unescaped.allocate(raw.size()), *to = start;
  for (size_t i = 0; i < raw.size(); ++i) {
    char byte = raw[i];
    if (byte == '&') {
      size_t semicolon = raw.find(';', i);
      to = encodeCodePoint(to, resolve(raw.substr(i + 1, semicolon == Str::npos ? 0 : semicolon - i - 1)));
      i = semicolon;
      continue;
    }
    if (isAttribute ? byte == '<' : byte == ']' && raw.substr(i).starts_with("]]>"))
      failAt(&raw[i], isAttribute ? "an attribute's value holds '<'" : "']]>' ends no CDATA section");
    *to++ = isAttribute && isSpace(byte) ? ' ' : byte;
  }
  return {start, to};
}

Parser::End Parser::readAttribute(const char *p) {
  Str key = nameAt(p);
  if (key.empty())
    return cutShortOrFail(p, "expected an attribute or the end of the tag");
  if (*(p = skipSpaces(key.end())) != '=')
    return cutShortOrFail(p, "expected '=' after the name of an attribute");
  char quote = *(p = skipSpaces(p + 1));
  if (quote != '"' && quote != '\'')
    return cutShortOrFail(p, "an attribute's value needs quotes");
  const char *stop = findFirst(++p, quote, '&', '<', '\n', '\t');
  Str value(p, stop);
  if (*stop != quote) [[unlikely]] {
    if ((stop = findFirst(stop, quote)) == end)
      return nullptr;
    value = unescape({p, stop}, true);
  }
  if (findAttribute(key))
    failAt(key.data(), fmt::format("the attribute '{}' is repeated", key));
  constexpr size_t mostAttributes = 10000;
  if (attributes.size() == mostAttributes)
    failHere("an element has more than 10,000 attributes");
  attributes.push_back({key, value});
  return stop + 1;
}

inline Parser::End Parser::readStart(const char *p) {
  name = nameAt(p);
  if (name.empty())
    return cutShortOrFail(p, "'<' starts no tag; write it as '&lt;'");
  attributes.clear();
  for (p = name.end(); *p != '>' && *p != '/';) {
    if (!isSpace(*p))
      return cutShortOrFail(p, "expected a blank or the end of the tag");
    if (p = skipSpaces(p + 1); *p != '>' && *p != '/' && !(p = readAttribute(p)))
      return nullptr;
  }
  bool isEmpty = *p == '/';
  if (isEmpty && *++p != '>')
    return cutShortOrFail(p, "expected '>' after '/'");
  if (openSizes.empty() && std::exchange(hasRoot, true))
    failAt(token, "the document has a second root element");
  isEmptyElement = isEmpty;
  copyInBlocks(openNames.reserve(name.size()), name);
  openNames.resize(openNames.size() + name.size());
  openSizes.push_back(name.size());
  return p + 1;
}

inline void Parser::closeElement() {
  openNames.resize(openNames.size() - openSizes.back());
  name = {openNames.data() + openNames.size(), openSizes.back()};
  openSizes.pop_back();
}

inline Parser::End Parser::readEnd(const char *p) {
  size_t size = openSizes.empty() ? 0 : openSizes.back();
  Str expected(openNames.data() + openNames.size() - size, size);
  uint32_t equal = _mm_movemask_epi8(_mm_cmpeq_epi8(load16(p), load16(expected.data())));
  if (size - 1 < static_cast<size_t>(std::countr_one(equal)) && p[size] == '>') [[likely]] {
    closeElement();
    return p + size + 1;
  }
  Str found = nameAt(p);
  if (*(p = skipSpaces(found.end())) != '>')
    return cutShortOrFail(p, "expected '>' to end the closing tag");
  if (size == 0 || found != expected)
    failAt(token, size ? fmt::format("expected </{}>, but found </{}>", expected, found)
                       : fmt::format("</{}> closes no element", found));
  closeElement();
  return p + 1;
}

inline Parser::End Parser::readText(const char *p) {
  const char *stop = findFirst(p, '<', '&', ']');
  text = {p, stop};
  if (*stop != '<') [[unlikely]] {
    if ((stop = findFirst(stop, '<')) == end)
      return nullptr;
    text = unescape({p, stop}, false);
  }
  return stop;
}

Parser::End Parser::readUntil(const char *p, Str terminator) {
  size_t size = Str(p, end).find(terminator);
  if (size == Str::npos)
    return nullptr;
  text = {p, size};
  return p + size + terminator.size();
}

/// Takes what stands between `<?xml ` and `?>`.
static bool isDeclaration(Str text) {
  const char *p = text.begin();
  for (Str key : {"version", "encoding", "standalone"}) {
    if (nameAt(p) != key)
      continue;
    if (*(p = skipSpaces(p + key.size())) != '=' || (*(p = skipSpaces(p + 1)) != '"' && *p != '\''))
      return false;
    const char quote = *p;
    while (classOf(*++p)) {
    }
    if (*p != quote)
      return false;
    p = skipSpaces(p + 1);
  }
  return p == text.end() && text.starts_with("version");
}

Parser::End Parser::readInstruction(const char *p) {
  name = nameAt(p);
  End stop = readUntil(skipSpaces(name.end()), "?>");
  if (stop && (name.empty() || (text.data() == name.end() && !text.empty())))
    failAt(p, "the processing instruction has no valid target");
  return stop;
}

/// Reads what starts with `<?` or `<!`.
Parser::End Parser::readMarkup(const char *p, Event &event) {
  Str rest(p, end);
  if (rest.starts_with("<?")) {
    End stop = readInstruction(p + 2);
    event = equalsIgnoringAsciiCase(name, "xml") ? Event::Declaration : Event::Instruction;
    if (stop && event == Event::Declaration && position().offset > 0)
      failAt(p, "the XML declaration must come first, with nothing before it");
    if (stop && event == Event::Declaration && !isDeclaration(text))
      failAt(p, "the XML declaration is garbled");
    return stop;
  }
  if (rest.starts_with("<!--")) {
    event = Event::Comment;
    End stop = readUntil(p + 4, "--");
    return !stop ? nullptr : *stop == '>' ? stop + 1 : cutShortOrFail(stop, "a comment holds '--'");
  }
  if (rest.starts_with("<![CDATA[") && depth() > 0) {
    event = Event::CData;
    return readUntil(p + 9, "]]>");
  }
  if (rest.starts_with("<!DOCTYPE") && !hasRoot && !hasDocumentType) {
    event = Event::DocumentType;
    applyDocumentType();
    text = {};
    return at;
  }
  constexpr size_t longestOpening = 9;
  if (rest.size() >= longestOpening)
    failAt(p, "'<!' starts nothing that is allowed here");
  return nullptr;
}

Parser::End Parser::readOutsideRoot(const char *p) {
  token = at = p = skipSpaces(p);
  return *p == '<' ? p : cutShortOrFail(p, "there is text outside the root element");
}

Event Parser::next() {
  if (std::exchange(isEmptyElement, false)) {
    closeElement();
    return Event::End;
  }
  if (std::exchange(hasUnescaped, false)) [[unlikely]]
    unescaped.reset();
  do {
    const char *p = token = at;
    if (openSizes.empty() && !(p = readOutsideRoot(p))) [[unlikely]]
      continue;
    Event event;
    if (*p != '<')
      event = Event::Text, p = readText(p);
    else if (p[1] == '/')
      event = Event::End, p = readEnd(p + 2);
    else if (p[1] != '!' && p[1] != '?')
      event = Event::Start, p = readStart(p + 1);
    else
      p = readMarkup(p, event);
    if (p) [[likely]] {
      at = p;
      return event;
    }
  } while (refill());
  if (depth() > 0)
    failAt(end, fmt::format("the document ends inside <{}>",
                            openNames.view().substr(openNames.size() - openSizes.back())));
  if (at < end || !hasRoot)
    failAt(end, at < end ? "the document ends inside a tag" : "the document has no root element");
  return Event::Done;
}

void Parser::skipElement() {
  for (size_t inside = depth(); depth() >= inside;)
    next();
}

const Attribute *Parser::findAttribute(Str wanted) const {
  auto found = std::ranges::find(attributes, wanted, &Attribute::name);
  return found == attributes.end() ? nullptr : &*found;
}

} // namespace ktrc::xml
