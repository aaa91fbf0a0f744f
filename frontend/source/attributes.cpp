#include "frontend/source/attributes.h"

#include <pugixml.hpp>

namespace ktrc::frontend {

std::string attributeOf(const Setting &element, const char *name) {
  Location place = element.location();
  std::string_view text = place.file->text;
  // An attribute cannot hold a `<`, so this takes the whole start tag.
  std::string tag = "<" + std::string(text.substr(place.offset, text.find('<', place.offset) - place.offset));
  if (size_t end = tag.rfind('>'); end != tag.npos && tag[end - 1] != '/')
    tag.insert(end, "/");
  pugi::xml_document parsed;
  parsed.load_string(tag.c_str());
  return parsed.first_child().attribute(name).value();
}

} // namespace ktrc::frontend
