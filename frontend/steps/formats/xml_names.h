// Settings that name an element or attribute.
#pragma once

#include "frontend/source/setting.h"
#include "runtime/xml/parser.h"

namespace ktrc::frontend {

/// Reports a name that would make the output malformed.
inline std::string checkedXmlName(const Setting &where, std::string name) {
  if (!xml::isName(name))
    where.error("bad-xml-name", "uses `" + name + "` as a name in XML, which does not allow it");
  return name;
}

inline std::string readXmlName(const Setting &setting) { return checkedXmlName(setting, setting.text()); }

/// The name of a `<field>` in the XML: its `element`, or else its own.
inline std::string readElementName(const Setting &field) {
  return readXmlName(field[field["element"].text().empty() ? "name" : "element"]);
}

} // namespace ktrc::frontend
