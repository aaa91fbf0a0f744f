#include "frontend/lowering/encodings.h"

#include "runtime/base/variables.h"
#include "runtime/encoding/encoding.h"

#include <fmt/core.h>

#include <algorithm>

namespace ktrc::frontend {

static void linkTables(Project &project, Encoding encoding) {
  std::string_view symbol = encoding.tableSymbol();
  Attr links = project.module.settings["links"].isSet() ? project.module.settings["links"] : Attr::list();
  if (!symbol.empty() &&
      std::ranges::none_of(links.items(), [&](const Attr &link) { return link.text() == symbol; }))
    project.module.settings.set("links", links.add(symbol));
}

/// The large encodings share their symbol.
void linkAllEncodings(Project &project) { linkTables(project, Encoding::named("GBK")); }

std::string readEncoding(Project &project, const Setting &setting) {
  std::string name = setting.text();
  if (Variables::hasReferences(name))
    linkAllEncodings(project);
  else if (std::optional<Encoding> encoding = Encoding::find(name))
    linkTables(project, *encoding);
  else
    setting.error("unknown-encoding", fmt::format("uses the encoding `{}`, which ktrc does not know", name));
  return name;
}

} // namespace ktrc::frontend
