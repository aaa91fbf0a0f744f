#include "frontend/steps/calls/template_editor.h"

#include "runtime/base/ascii.h"
#include "runtime/base/error.h"
#include "runtime/base/split.h"

#include <pugixml.hpp>

#include <algorithm>
#include <set>
#include <span>

namespace ktrc::frontend {
namespace {

std::vector<pugi::xml_node> childrenNamed(pugi::xml_node parent, std::string_view tag) {
  std::vector<pugi::xml_node> found;
  for (pugi::xml_node child : parent)
    if (equalsIgnoringAsciiCase(child.name(), tag))
      found.push_back(child);
  return found;
}

/// Makes what is missing on the way.
pugi::xml_node elementAt(pugi::xml_node node, std::string_view path) {
  for (std::string_view tag : splitAtAny(path, "/")) {
    std::vector<pugi::xml_node> found = childrenNamed(node, tag);
    node = found.empty() ? node.append_child(std::string(tag).c_str()) : found.front();
  }
  return node;
}

void assign(pugi::xml_node item, const InjectionKey &key, std::string value) {
  std::string word = asciiLower(trimAscii(value));
  if (key.kind == InjectionKey::Kind::Flag)
    value = word == "y" || word == "yes" || word == "true" || word == "1" ? "Y" : "N";
  if (key.kind == InjectionKey::Kind::WholeNumber)
    value = word.ends_with(".0") ? word.substr(0, word.size() - 2) : word;
  pugi::xml_node element = elementAt(item, key.tag);
  element.remove_children();
  // A filter's condition is the one value that is itself XML.
  if (key.tag != "compare")
    element.text().set(value.c_str());
  else if (!element.append_buffer(value.data(), value.size(), pugi::parse_default, pugi::encoding_utf8))
    fail("the condition is not well-formed XML");
}

constexpr std::string_view gridLines = "data/line";

/// A Data grid takes its cells as one list, line after line. A last line that is not full is dropped.
void fillGrid(pugi::xml_node step, std::span<const std::string> cells) {
  size_t width = std::max<size_t>(1, childrenNamed(elementAt(step, "fields"), "field").size());
  pugi::xml_node data = elementAt(step, "data");
  if (cells.size() >= width)
    data.remove_children();
  for (; cells.size() >= width; cells = cells.subspan(width)) {
    pugi::xml_node line = data.append_child("line");
    for (const std::string &cell : cells.first(width))
      line.append_child("item").text().set(cell.c_str());
  }
}

struct TextWriter final : pugi::xml_writer {
  void write(const void *bytes, size_t size) override { text.append(static_cast<const char *>(bytes), size); }

  std::string text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
};

} // namespace

std::string inject(std::string_view document, std::vector<Injection> injections) {
  pugi::xml_document xml;
  xml.load_buffer(document.data(), document.size(), pugi::parse_default | pugi::parse_ws_pcdata_single,
                  pugi::encoding_utf8);
  // Constants and cells go last, once the lists have their lengths.
  std::ranges::stable_partition(injections, [](const Injection &injection) {
    return !injection.isConstant && injection.key.list != gridLines;
  });
  std::set<std::pair<std::string, std::string_view>> replaced;
  for (const auto &[name, key, values, isConstant] : injections) {
    if (values.empty())
      continue;
    pugi::xml_node step = xml.document_element().find_child([&](pugi::xml_node node) {
      return equalsIgnoringAsciiCase(node.name(), "step") && elementAt(node, "name").text().get() == name;
    });
    if (key.list.empty()) {
      assign(step, key, values.front());
      continue;
    }
    if (key.list == gridLines) {
      fillGrid(step, values);
      continue;
    }
    size_t start = key.list.rfind('/') + 1;
    std::string tag(key.list.substr(start));
    pugi::xml_node list = elementAt(step, key.list.substr(0, start));
    if (key.replacesList && !isConstant && replaced.emplace(name, key.list).second)
      for (pugi::xml_node item : childrenNamed(list, tag))
        list.remove_child(item);
    std::vector<pugi::xml_node> items = childrenNamed(list, tag);
    while (items.size() < values.size())
      items.push_back(list.append_child(tag.c_str()));
    for (size_t i = 0; i < (isConstant ? items.size() : values.size()); ++i)
      assign(items[i], key, values[isConstant ? 0 : i]);
  }
  TextWriter writer;
  xml.save(writer, "  ", pugi::format_default | pugi::format_no_declaration, pugi::encoding_utf8);
  return writer.text;
}

} // namespace ktrc::frontend
