// Writes XML so that text stays text. Each of Kettle's XML libraries escapes in its own way.
#pragma once

#include "runtime/base/text_builder.h"
#include "runtime/encoding/encoding.h"

namespace ktrc::xml {

enum class Dialect : uint8_t {
  /// Java's own serialiser: Add XML and XML join.
  Transformer,
  /// A node that Get data from XML gives as XML.
  Dom4j,
  /// XML output.
  Woodstox,
};

struct Style {
  Dialect dialect;
  /// What it lacks is written as a character reference.
  Encoding encoding = Encoding::utf8();
};

/// What the Transformer dialect starts a document with. An empty name means UTF-8.
std::string transformerDeclaration(Str encodingName);

class Output {
public:
  Output(Arena &arena, const Style &style)
      : arena(arena), style(style), built(TextBuilder::start(arena, 256)) {}

  /// Appends markup, as it is.
  Output &operator<<(Str markup) {
    built.append(arena, markup);
    return *this;
  }
  /// These two read past the end of the text, as values allow.
  void text(Str text) { escape(text, false); }
  void attribute(Str name, Str value) {
    *this << " " << name << "=\"";
    escape(value, true);
    *this << "\"";
  }
  Str finish() { return built.finish(arena); }

private:
  void escape(Str text, bool isAttribute);
  bool needsReference(char32_t c, Str bytes, bool isAttribute) const;

  Arena &arena;
  Style style;
  TextBuilder built;
};

} // namespace ktrc::xml
