// Turns an EDIFACT message with the standard separators into XML: an element for each segment, which holds an
// <element> for each data element, and in that a <value> for each component.
#include "runtime/base/ascii.h"
#include "runtime/base/builtin.h"
#include "runtime/base/error.h"
#include "runtime/xml/escape.h"

#include <algorithm>

namespace ktrc::xml {
namespace {

class EdifactReader {
public:
  EdifactReader(Arena &arena, Str message) : arena(arena), message(message) {}

  Str convert() {
    out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<edifact>\n";
    if (constexpr Str dot = "UNA:+.? '"; message.starts_with(dot) || message.starts_with("UNA:+,? '"))
      at = dot.size();
    while ((at = message.find_first_not_of(" \t\r\n", at)) != Str::npos)
      convertSegment();
    return (out << "</edifact>").finish();
  }

private:
  bool takes(char separator) { return at < message.size() && message[at] == separator && ++at; }

  /// The text up to the next separator, without its release characters.
  Str readText() {
    text.clear();
    for (; at < message.size() && Str("+:'").find(message[at]) == Str::npos; ++at) {
      at += message[at] == '?' && at + 1 < message.size() && Str("+:'?").find(message[at + 1]) != Str::npos;
      text += message[at];
    }
    return arena.copy(text);
  }

  void convertText(Str opening, Str closing) {
    (out << opening).text(readText());
    out << closing;
  }

  void convertSegment() {
    size_t start = at;
    Str tag = trimAscii(readText());
    auto isLetter = [](char c) { return asciiLower(c) >= 'a' && asciiLower(c) <= 'z'; };
    if (tag.empty() || !isLetter(tag[0]) || tag == "UNA" ||
        !std::ranges::all_of(tag, [&](char c) { return isLetter(c) || isAsciiDigit(c); }))
      fail("the EDIFACT message has no segment tag, or other separators than :+.? ', at byte {}", start + 1);
    out << "\t<" << tag << ">\n";
    while (takes(':'))
      convertText("\t\t<index>", "</index>\n");
    while (takes('+')) {
      out << "\t\t<element>\n";
      do
        convertText("\t\t\t<value>", "</value>\n");
      while (takes(':'));
      out << "\t\t</element>\n";
    }
    if (!takes('\''))
      fail("the EDIFACT segment {} at byte {} has no closing apostrophe", tag, start + 1);
    out << "\t</" << tag << ">\n";
  }

  Arena &arena;
  Str message;
  size_t at = 0;
  std::string text;
  Style style{Dialect::Dom4j};
  Output out{arena, style};
};

} // namespace

static Str edifactToXml(Context &context, std::optional<Str> message) {
  return EdifactReader(context.arena, message.value_or("")).convert();
}
KTRC_BUILTIN(edifact_to_xml, edifactToXml, Pure);

} // namespace ktrc::xml
