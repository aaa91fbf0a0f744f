#include "frontend/lowering/encodings.h"

#include "runtime/base/variables.h"
#include "runtime/encoding/encoding.h"

#include <fmt/core.h>

#include <algorithm>

namespace ktrc::frontend {

std::string readEncoding(Project &project, const Setting &setting) {
  std::string name = setting.text();
  // A variable may turn out to name any encoding, and the large ones share their symbol.
  std::optional<Encoding> encoding = Encoding::find(Variables::hasReferences(name) ? "GBK" : name);
  if (!encoding) {
    setting.error("unknown-encoding", fmt::format("uses the encoding `{}`, which ktrc does not know", name));
    return name;
  }
  std::string_view symbol = encoding->tableSymbol();
  Attr links = project.module.settings["links"].isSet() ? project.module.settings["links"] : Attr::list();
  if (!symbol.empty() &&
      std::ranges::none_of(links.items(), [&](const Attr &link) { return link.text() == symbol; }))
    project.module.settings.set("links", links.add(symbol));
  return name;
}

} // namespace ktrc::frontend
