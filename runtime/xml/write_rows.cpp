// XML output. A stage makes each row's line, in parallel, and the operator `xml.write` stores them.
#include "runtime/base/builtin.h"
#include "runtime/files/record_writer.h"
#include "runtime/xml/escape.h"

namespace ktrc::xml {
namespace {

class LineStyle {
public:
  explicit LineStyle(const Attr &settings)
      : style{Dialect::Woodstox, Encoding::named(settings["encoding"].text())},
        opening("<" + settings["element"].text()), closing("</" + settings["element"].text() + ">\n"),
        omitsNulls(settings["omitNulls"].flag()) {
    size_t index = 0;
    for (const Attr &field : settings["fields"].items()) {
      const std::string &name = field["name"].text(), blank = index > 0 ? " " : "";
      if (field["attribute"].flag())
        attributes.emplace_back(index++, name);
      else
        elements.push_back({index++, blank + "<" + name + ">", "</" + name + ">",
                            omitsNulls ? blank : blank + "<" + name + " />"});
    }
  }

  Str write(Arena &arena, std::span<const Value> texts) const {
    Output out(arena, style);
    out << opening;
    for (const auto &[index, name] : attributes)
      if (!texts[index].isNull())
        out.attribute(name, texts[index].text());
    if (elements.empty() ||
        (elements.size() == 1 && texts[elements[0].index].isNull() && elements[0].ifNull.empty()))
      return (out << " />\n").finish();
    out << ">";
    for (const Element &element : elements) {
      if (texts[element.index].isNull()) {
        out << element.ifNull;
        continue;
      }
      out << element.start;
      out.text(texts[element.index].text());
      out << element.end;
    }
    return (out << closing).finish();
  }

private:
  struct Element {
    size_t index;
    std::string start;
    std::string end;
    std::string ifNull;
  };

  Style style;
  std::string opening;
  std::string closing;
  bool omitsNulls;
  std::vector<std::pair<size_t, std::string>> attributes;
  std::vector<Element> elements;
};

LineStyle &makeLineStyle(Context &context, const Attr &settings) {
  return context.arena.make<LineStyle>(settings);
}

Str writeLine(Context &context, const LineStyle &style, std::span<const Value> texts) {
  return style.write(context.lines, texts);
}

class XmlWriter final : public RecordWriter {
public:
  using RecordWriter::RecordWriter;

private:
  Frame frame() const override {
    const std::string &root = settings["root"].text(), &uri = settings["namespace"].text();
    Arena arena;
    Output out(arena, {Dialect::Woodstox, Encoding::named(expanded("encoding"))});
    out << "<?xml version='1.0' encoding='" << expanded("encoding") << "'?>\n<" << root;
    if (!uri.empty())
      out.attribute("xmlns", arena.copy(uri));
    return {std::string((out << ">\n").finish()), "</" + root + ">\n"};
  }

  std::string partSuffix(int64_t part) const override {
    return splitEvery ? fmt::format("_{:05}", part + 1) : "";
  }
};

} // namespace

KTRC_BUILTIN(xml_line_style, makeLineStyle, PerRun);
KTRC_BUILTIN(xml_write_line, writeLine, Reads);
KTRC_OPERATOR(xml_write, XmlWriter);

} // namespace ktrc::xml
