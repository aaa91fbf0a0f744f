// `ktrc steps`: the kinds of step and job entry that this ktrc knows, as the page docs/steps.md.
#include "frontend/jobs/entry.h"
#include "frontend/lowering/step.h"
#include "tools/ktrc/commands.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace ktrc::tool {

template <class Kind>
static void printTable(std::string_view title, std::span<const Kind> kinds) {
  std::map<char, std::vector<std::string_view>> byInitial;
  for (const Kind &kind : kinds)
    byInitial[static_cast<char>(toupper(kind.id.front()))].push_back(kind.id);
  fmt::print("\n## {} {}\n\n| Initial | Types |\n|---|---|\n", kinds.size(), title);
  for (auto &[initial, ids] : byInitial) {
    std::ranges::sort(ids);
    fmt::print("| {} | `{}` |\n", initial, fmt::join(ids, "`, `"));
  }
}

int listSteps() {
  fmt::print(
      "# Steps and job entries\n\n"
      "These are the values of `<type>` that ktrc compiles; `ktrc steps` prints this page. Any other type,\n"
      "and any setting that ktrc lacks, is a compile error.\n");
  printTable("steps", frontend::allStepKinds());
  printTable("job entries", frontend::allJobEntryKinds());
  return 0;
}

} // namespace ktrc::tool
