#include "runtime/xml/escape.h"

#include "runtime/base/error.h"
#include "runtime/textfile/byte_search.h"

namespace ktrc::xml {

std::string transformerDeclaration(Str encodingName) {
  return fmt::format(R"(<?xml version="1.0" encoding="{}" standalone="no"?>)",
                     encodingName.empty() ? "UTF-8" : encodingName);
}

/// The offset of the first byte from `at` on that is markup, a control or not ASCII.
static size_t findSpecial(Str text, size_t at) {
  for (; at < text.size(); at += 16) {
    const char *block = text.data() + at;
    if (uint32_t found = findByte16(block, '<', '>', '&', '"', '\x7F') |
                         _mm_movemask_epi8(_mm_cmplt_epi8(load16(block), _mm_set1_epi8(' '))))
      return std::min(at + __builtin_ctz(found), text.size());
  }
  return text.size();
}

bool Output::needsReference(char32_t c, Str bytes, bool isAttribute) const {
  if (c == '\n' || c == '\t' || c == '\r')
    return style.dialect != Dialect::Dom4j && (isAttribute || c == '\r');
  if (c < ' ' || isSurrogate(c) || (c | 1) == 0xFFFF)
    fail("XML cannot hold the character U+{:04X}", static_cast<uint32_t>(c));
  if (style.dialect == Dialect::Transformer && (c > 0xFFFF || (c >= 0x7F && c <= 0x9F && !isAttribute)))
    return true;
  if (c < 0x80 || style.encoding.isUtf8())
    return false;
  static thread_local Arena scratch;
  scratch.reset();
  return style.encoding.encodePiece(scratch, bytes) == "?";
}

void Output::escape(Str text, bool isAttribute) {
  const bool isWoodstox = style.dialect == Dialect::Woodstox;
  for (size_t at = 0;;) {
    size_t special = findSpecial(text, at);
    *this << Str(text.data() + at, special - at);
    if ((at = special) == text.size())
      return;
    char32_t c = nextCodePoint(text, at);
    Str bytes = text.substr(special, at - special);
    if (c == '&' || c == '<')
      *this << (c == '&' ? "&amp;" : "&lt;");
    else if (c == '>' && (!isWoodstox || (!isAttribute && (special == 0 || text[special - 1] == ']'))))
      *this << "&gt;";
    else if (c == '"' && isAttribute)
      *this << "&quot;";
    else if (!needsReference(c, bytes, isAttribute))
      *this << bytes;
    else
      *this << (isWoodstox ? fmt::format("&#x{:x};", uint32_t{c}) : fmt::format("&#{};", uint32_t{c}));
  }
}

} // namespace ktrc::xml
