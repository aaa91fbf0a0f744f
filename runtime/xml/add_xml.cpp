// Add XML: one element for a row, from the texts of its fields. A null text leaves its field out.
#include "runtime/base/builtin.h"
#include "runtime/xml/escape.h"
#include "runtime/xml/parser.h"

#include <algorithm>

namespace ktrc::xml {
namespace {

class RowElement {
public:
  explicit RowElement(const Attr &settings) : root(settings["root"].text()) {
    const std::string &encoding = settings["encoding"].text();
    style.encoding = Encoding::named(encoding.empty() ? "UTF-8" : encoding);
    opening = (settings["declaration"].flag() ? transformerDeclaration(encoding) : "") + "<" + root;
    size_t index = 0;
    for (const Attr &field : settings["fields"].items()) {
      Part part = {index++, field["name"].text()};
      for (const Part &earlier : contents)
        if (earlier.name == field["parent"].text() && earlier.name != root)
          part.parents.push_back(earlier.index);
      (field["attribute"].flag() ? attributes : contents).push_back(std::move(part));
    }
    std::ranges::stable_sort(attributes, {}, [](const Part &part) {
      return std::pair(!declaredPrefix(part.name), Str(part.name));
    });
  }

  Str write(Arena &arena, std::span<const Value> texts) const {
    Output out(arena, style);
    out << opening;
    writeAttributes(out, onRoot, texts);
    bool isEmpty = true;
    for (const Part &part : contents) {
      const Value &text = texts[part.index];
      const bool isBare = part.name == root;
      if (text.isNull() || (isBare && text.size == 0))
        continue;
      if (std::exchange(isEmpty, false))
        out << ">";
      if (!isBare) {
        out << "<" << part.name;
        writeAttributes(out, part.index, texts);
        out << (text.size ? ">" : "/>");
      }
      out.text(text.text());
      if (!isBare && text.size)
        out << "</" << part.name << ">";
    }
    isEmpty ? out << "/>" : out << "</" << root << ">";
    return out.finish();
  }

private:
  static constexpr size_t onRoot = SIZE_MAX;

  struct Part {
    size_t index;
    std::string name;
    /// An attribute goes on the first of these elements that is written, or else on the root.
    std::vector<size_t> parents;
  };

  void writeAttributes(Output &out, size_t owner, std::span<const Value> texts) const {
    auto belongs = [&](const Part &part) {
      auto parent = std::ranges::find_if(part.parents, [&](size_t index) { return !texts[index].isNull(); });
      return !texts[part.index].isNull() && owner == (parent == part.parents.end() ? onRoot : *parent);
    };
    for (auto part = attributes.begin(); part != attributes.end(); ++part) {
      auto replacesIt = [&](const Part &later) { return later.name == part->name && belongs(later); };
      if (belongs(*part) && std::none_of(part + 1, attributes.end(), replacesIt))
        out.attribute(part->name, texts[part->index].text());
    }
  }

  Style style = {Dialect::Transformer};
  std::string root;
  std::string opening;
  std::vector<Part> contents;
  /// In the order of their names, as Java's DOM keeps them.
  std::vector<Part> attributes;
};

RowElement &makeRowElement(Context &context, const Attr &settings) {
  return context.arena.make<RowElement>(settings);
}

Str writeRowElement(Context &context, const RowElement &element, std::span<const Value> texts) {
  return element.write(context.arena, texts);
}

} // namespace

KTRC_BUILTIN(xml_row_element, makeRowElement, PerRun);
KTRC_BUILTIN(xml_write_row_element, writeRowElement, PerRun);

} // namespace ktrc::xml
