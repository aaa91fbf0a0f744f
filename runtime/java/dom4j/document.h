// A parsed XML document, as the list of its parts in the order of the text.
#pragma once

#include "runtime/script/object.h"

#include <span>

namespace ktrc::java {

struct XmlPart {
  /// An element is an `Open`, its attributes, its content and a `Close`. Texts are never adjacent.
  enum class Kind : uint8_t { Open, Attribute, Close, Text, CData, Comment, Instruction, DocType };

  Kind kind;
  /// Of an `Open`: whether the element directly holds elements or comments, which go on lines of their own.
  bool holdsLines;
  Str name;
  /// With its references replaced. For a `DocType`, what follows the name.
  Str text;
};

struct XmlDocument final : Managed<XmlDocument> {
  Str className() const override { return "org.dom4j.Document"; }
  void trace(Collector &collector) override;

  std::span<XmlPart> parts;
};

} // namespace ktrc::java
