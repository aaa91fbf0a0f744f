#include "tools/ktrc/diagram.h"

#include "frontend/lowering/field.h"
#include "frontend/sources.h"
#include "runtime/io/input_file.h"
#include "runtime/xml/escape.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace ktrc::tool {
namespace {

using frontend::Setting;

/// Names take more room here than in Spoon.
constexpr double spread = 1.4, halfBox = 18, margin = 70, lineHeight = 13;

struct Box {
  std::string name;
  std::string type;
  /// A job may draw an entry several times.
  int64_t number;
  double x, y;
};

std::vector<Box> readBoxes(const Setting &root) {
  std::vector<Box> boxes;
  for (const Setting &element : frontend::stepsOrEntries(root)) {
    Setting place = root.tag() == "job" ? element : element["GUI"];
    // A file that Spoon did not write gets a grid.
    auto index = std::ssize(boxes);
    boxes.push_back({element["name"].text(), element["type"].text(), element["nr"].integer(0),
                     spread * static_cast<double>(place["xloc"].integer(index % 8 * 100)),
                     spread * static_cast<double>(place["yloc"].integer(index / 8 * 80))});
  }
  return boxes;
}

/// Breaks at a blank where it can. Characters of three bytes and more, mostly East Asian, count double.
std::vector<std::string> wrapped(std::string_view name) {
  constexpr size_t widest = 18, mostLines = 3;
  std::vector<std::string> lines;
  while (!name.empty() && lines.size() < mostLines) {
    size_t end = 0;
    for (size_t width = 0; end < name.size() && (width < widest || (name[end] & 0xC0) == 0x80); ++end)
      width += (name[end] & 0xC0) == 0x80 ? 0 : (name[end] & 0xE0) == 0xE0 ? 2 : 1;
    if (size_t blank = name.rfind(' ', end); end < name.size() && blank != name.npos && blank > end / 2)
      end = blank + 1;
    lines.emplace_back(name.substr(0, end));
    name.remove_prefix(end);
  }
  if (!name.empty())
    lines.back() += "…";
  return lines;
}

std::string drawBox(const Box &box, const Mark &mark) {
  std::string svg = fmt::format(
      R"svg(<g transform="translate({0:.0f} {1:.0f})"><title>{2} ({3})</title><rect x="-{4}" y="-{4}" width="{5}" )svg"
      R"(height="{5}" rx="6" fill="{6}" stroke="#475569"/><text y="4" font-weight="bold">{7}</text>)",
      box.x, box.y, escapedText(box.name), escapedText(box.type), halfBox, 2 * halfBox,
      mark.colour.empty() ? "#f1f5f9" : mark.colour, escapedText(mark.label));
  double y = halfBox;
  for (const std::string &line : wrapped(box.name))
    svg += fmt::format(R"(<text y="{}" stroke="#fff" stroke-width="3" paint-order="stroke">{}</text>)",
                       y += lineHeight, escapedText(line));
  if (!mark.note.empty())
    svg += fmt::format(R"(<text y="{}" fill="#1d4ed8" font-size="9">{}</text>)", y + lineHeight,
                       escapedText(mark.note));
  return svg + "</g>\n";
}

/// Green and red are a job's success and failure, and red a transformation's error hop.
std::string_view colourOf(const Setting &root, const Setting &hop) {
  constexpr std::string_view plain = "#475569", good = "#15803d", bad = "#dc2626";
  if (root.tag() == "job")
    return hop["unconditional"].flag() ? plain : hop["evaluation"].flag(true) ? good : bad;
  for (const Setting &error : root["step_error_handling"].all("error"))
    if (error["is_enabled"].flag() && error["source_step"].text() == hop["from"].text() &&
        error["target_step"].text() == hop["to"].text())
      return bad;
  return plain;
}

std::string drawHops(const Setting &root, const std::vector<Box> &boxes) {
  std::string svg;
  for (const Setting &hop : root[root.tag() == "job" ? "hops" : "order"].all("hop")) {
    auto find = [&](const std::string &end) {
      return std::ranges::find_if(boxes, [&, name = hop[end].text()](const Box &box) {
        return frontend::sameName(box.name, name) && box.number == hop[end + "_nr"].integer(0);
      });
    };
    auto from = find("from"), to = find("to");
    if (from == boxes.end() || to == boxes.end())
      continue;
    double dx = to->x - from->x, dy = to->y - from->y;
    svg += fmt::format(
        R"svg(<path transform="translate({0:.0f} {1:.0f}) rotate({2:.1f})" d="M0 0H{3:.0f}M{4:.0f} 0l-9 -4v8z" )svg"
        R"(stroke="{5}" fill="{5}"{6}/>)",
        from->x, from->y, std::atan2(dy, dx) * 180 / M_PI, std::hypot(dx, dy), std::hypot(dx, dy) * 0.6,
        colourOf(root, hop), hop["enabled"].flag(true) ? "" : R"( stroke-dasharray="4" opacity="0.35")");
  }
  return svg;
}

} // namespace

std::string escapedText(std::string_view text) {
  Arena arena;
  xml::Style style{xml::Dialect::Dom4j};
  xml::Output out(arena, style);
  out.text(Encoding::utf8().decode(arena, arena.copy(text)));
  return std::string(out.finish());
}

std::string drawDiagram(const std::string &path, const std::map<std::string, Mark> &marks) {
  frontend::Diagnostics unused;
  frontend::XmlDocument xml(path, readFile(path), unused);
  Setting root = xml.root();
  if (root.tag() != "job" && root.tag() != "transformation")
    return {};
  std::vector<Box> boxes = readBoxes(root);
  auto extent = [&](double Box::*axis) {
    if (boxes.empty())
      return std::pair(0.0, margin);
    auto [least, most] = std::ranges::minmax(boxes, {}, axis);
    return std::pair(least.*axis - margin, most.*axis - least.*axis + 2 * margin);
  };
  auto [left, width] = extent(&Box::x);
  auto [top, height] = extent(&Box::y);
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="{0:.0f} {1:.0f} {2:.0f} {3:.0f}" width="{2:.0f}" )"
      R"(height="{3:.0f}" style="background:#fff" font-family="sans-serif" font-size="11" text-anchor="middle">)",
      left, top, width, height);
  svg += drawHops(root, boxes) + "\n";
  for (const Box &box : boxes)
    svg += drawBox(box, marks.contains(box.name) ? marks.at(box.name) : Mark());
  return svg + "</svg>\n";
}

} // namespace ktrc::tool
