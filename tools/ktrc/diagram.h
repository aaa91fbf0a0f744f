// Draws a job or transformation as SVG, in the layout that Spoon saved.
#pragma once

#include <map>
#include <string>

namespace ktrc::tool {

struct Mark {
  /// Of the box, as CSS writes it.
  std::string colour;
  /// Shown in the box.
  std::string label;
  /// Shown under the name.
  std::string note;
};

/// The marks are by the name of a step or entry. Gives nothing for a file that is no Kettle document.
std::string drawDiagram(const std::string &path, const std::map<std::string, Mark> &marks);
/// For the content of an element of SVG or HTML.
std::string escapedText(std::string_view text);

} // namespace ktrc::tool
