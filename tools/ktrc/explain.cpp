#include "tools/ktrc/explain.h"

#include "ir/analysis.h"
#include "tools/ktrc/commands.h"
#include "tools/ktrc/load.h"

#include <fmt/core.h>

#include <set>

namespace ktrc::tool {

std::string explainRemarks(std::span<const frontend::Remark> remarks) {
  std::string text;
  for (const frontend::Remark &remark : remarks) {
    std::string place;
    if (remark.location.file) {
      auto [line, column] = remark.location.lineAndColumn();
      place = fmt::format("{}:{}:{}: ", remark.location.file->path, line, column);
    }
    std::string line = fmt::format("{}`{}` {}\n", place, remark.subject, remark.text);
    // Each copy of a step makes the same remarks.
    if (text.find(line) == std::string::npos)
      text += line;
  }
  return text.empty() ? text : text + "\n";
}

static std::string stepsOf(const ir::Transformation &transformation, const ir::Node &node) {
  std::set<ir::StepId> steps = {node.step};
  walk(node.stage, [&](const ir::Instruction &instruction) { steps.insert(instruction.step); });
  std::string text;
  for (ir::StepId id : steps) {
    const ir::Step &step = transformation.steps[ir::indexOf(id)];
    text += (text.empty() ? "" : ", ") + step.name + (step.copies > 1 ? fmt::format(".{}", step.copy) : "");
  }
  return text;
}

static std::string explainStages(const ir::Module &module) {
  static constexpr std::string_view orders[] = {"stage, on all cores", "stage, in row order",
                                                "stage, with outside effects"};
  std::string text;
  for (const ir::Document &document : module.documents) {
    text += fmt::format("{} `{}`\n", document.isJob ? "job" : "transformation", document.name);
    for (const ir::Entry &entry : document.job.entries)
      text += fmt::format("  {:<28} {}\n", entry.kind, entry.name);
    for (const ir::Node &node : document.transformation.nodes)
      text += fmt::format("  {:<28} {}\n",
                          node.isStage() ? orders[static_cast<size_t>(orderOf(node.stage))] : node.kind,
                          stepsOf(document.transformation, node));
  }
  return text;
}

int explain(const Options &options) {
  std::optional<ir::Module> module = loadModule(options);
  if (module)
    fmt::print("{}", explainStages(*module));
  return module ? 0 : 1;
}

} // namespace ktrc::tool
