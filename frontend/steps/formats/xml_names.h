// Settings that name an element or attribute.
#pragma once

#include "frontend/source/setting.h"
#include "runtime/xml/parser.h"

namespace ktrc::frontend {

/// The setting's text. Reports one that would make the output malformed.
inline std::string readXmlName(const Setting &setting) {
  if (!xml::isName(setting.text()))
    setting.error("bad-xml-name", "uses `" + setting.text() + "` as a name in XML, which does not allow it");
  return setting.text();
}

/// The name of a `<field>` in the XML: its `element`, or else its own.
inline std::string readElementName(const Setting &field) {
  return readXmlName(field[field["element"].text().empty() ? "name" : "element"]);
}

} // namespace ktrc::frontend
