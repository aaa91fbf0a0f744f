// A pull parser that checks that XML is well formed, and holds only a window of the document.
//
// Names keep their prefixes, and namespace declarations are attributes. What an event offers lasts until the
// next event. Errors name the file, line and column.
#pragma once

#include "runtime/xml/source.h"

#include <span>
#include <vector>

namespace ktrc::xml {

enum class Event : uint8_t { Start, End, Text, CData, Comment, Instruction, Declaration, DocumentType, Done };

struct Attribute {
  Str name;
  Str value;
};

struct Position {
  int64_t line = 1;
  int64_t column = 1;
  /// The characters before this place.
  int64_t offset = 0;
};

constexpr bool isSpace(char c) { return c == ' ' || c == '\n' || c == '\t' || c == '\r'; }
bool isName(Str text);

inline Str prefixOf(Str name) {
  size_t colon = name.find(':');
  return colon == Str::npos ? Str() : name.substr(0, colon);
}
inline Str localPart(Str name) { return name.substr(name.find(':') + 1); }
/// The prefix that an attribute of this name declares, if it declares one. The default namespace's is empty.
inline std::optional<Str> declaredPrefix(Str name) {
  if (!name.starts_with("xmlns") || (name.size() > 5 && name[5] != ':'))
    return std::nullopt;
  return name.substr(std::min<size_t>(6, name.size()));
}

class Parser {
public:
  /// A parser may be opened again, and then reuses its memory.
  void open(std::unique_ptr<InputFile> file, Encoding ifUndeclared);
  void open(Str document);

  Event next();
  /// Goes from the start of an element to its end.
  void skipElement();
  /// The elements that are open, including one that has just started.
  size_t depth() const { return openSizes.size(); }
  const Attribute *findAttribute(Str wanted) const;
  /// Where the event starts.
  Position position();
  [[noreturn]] void failHere(std::string_view message);

  /// Of an element, or the target of an instruction.
  Str name;
  /// Of the other events. Blanks outside the root element give no event.
  Str text;
  std::vector<Attribute> attributes;

private:
  /// Each reader of a token returns its end, or null if the window ends first.
  using End = const char *;

  void restart();
  bool refill();
  void checkCharacters(size_t from);
  [[noreturn]] void failAt(const char *place, std::string_view problem);
  End cutShortOrFail(const char *place, std::string_view problem);

  End readStart(const char *p);
  End readAttribute(const char *p);
  End readEnd(const char *p);
  End readText(const char *p);
  End readOutsideRoot(const char *p);
  End readUntil(const char *p, Str terminator);
  End readInstruction(const char *p);
  End readMarkup(const char *p, Event &event);
  void applyDocumentType();
  void closeElement();
  Str unescape(Str raw, bool isAttribute);
  char32_t resolve(Str reference);

  std::string path;
  /// Null after the last piece.
  std::unique_ptr<Source> source;
  /// Ends with a zero, which a document cannot hold.
  TextBuffer window;
  const char *token = nullptr;
  const char *at = nullptr;
  const char *end = nullptr;
  bool followsReturn = false;
  /// The position of the window's byte `counted`.
  Position known;
  size_t counted = 0;

  /// The names of the open elements, end to end.
  TextBuffer openNames;
  std::vector<uint32_t> openSizes;
  bool isEmptyElement = false;
  bool hasRoot = false;
  bool hasDocumentType = false;
  Arena unescaped;
  bool hasUnescaped = false;
};

} // namespace ktrc::xml
