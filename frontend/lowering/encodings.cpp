#include "frontend/lowering/encodings.h"

#include "ir/linking.h"
#include "runtime/base/variables.h"
#include "runtime/encoding/encoding.h"

#include <fmt/core.h>

#include <algorithm>

namespace ktrc::frontend {

static void linkTables(Project &project, Encoding encoding) {
  if (std::string_view symbol = encoding.tableSymbol(); !symbol.empty())
    ir::requireSymbol(project.module, symbol);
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
