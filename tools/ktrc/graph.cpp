// `ktrc graph`: a file's diagram, in which steps that were fused into one loop share a number and a colour.
#include "frontend/streamsets/config.h"
#include "ir/analysis.h"
#include "runtime/base/error.h"
#include "runtime/io/input_file.h"
#include "runtime/io/path.h"
#include "tools/ktrc/commands.h"
#include "tools/ktrc/diagram.h"
#include "tools/ktrc/load.h"

#include <algorithm>

namespace ktrc::tool {

/// A step that takes part in several stages gets the mark of the one that fuses most.
static std::map<std::string, Mark> markFusedStages(const ir::Transformation &transformation) {
  static constexpr const char *colours[] = {"#bfdbfe", "#bbf7d0", "#fde68a", "#ddd6fe", "#a5f3fc", "#fed7aa"};
  std::vector<std::set<std::string>> stages;
  for (const ir::Node &node : transformation.nodes) {
    std::set<std::string> &names = stages.emplace_back();
    walk(node.stage, [&](const ir::Instruction &instruction) {
      names.insert(transformation.steps[ir::indexOf(instruction.step)].name);
    });
  }
  std::ranges::stable_sort(stages, std::greater(), [](const auto &names) { return names.size(); });
  std::map<std::string, Mark> marks;
  size_t count = 0;
  for (std::set<std::string> &names : stages) {
    std::erase_if(names, [&](const std::string &name) { return marks.contains(name); });
    if (names.size() < 2)
      continue;
    Mark mark{colours[count % std::size(colours)], std::to_string(count + 1)};
    ++count;
    for (const std::string &name : names)
      marks[name] = mark;
  }
  return marks;
}

/// Notes the rows and the time of each step, summed over its copies.
static void noteStatistics(const Options &options, std::map<std::string, Mark> &marks) {
  using frontend::streamsets::Json;
  frontend::SourceFile file{options.statistics, readFile(options.statistics)};
  Json statistics = Json::parse(file);
  const std::vector<Json> &all = statistics["transformations"].items;
  auto found = std::ranges::find(all, baseName(options.input),
                                 [](const Json &one) { return baseName(one["path"].text); });
  if (found == all.end())
    fail("'{}' tells of no run of a transformation {}", options.statistics, baseName(options.input));
  std::map<std::string, std::pair<double, double>> totals;
  for (const Json &step : (*found)["steps"].items) {
    auto number = [&](std::string_view key) { return strtod(step[key].text.c_str(), nullptr); };
    auto &[rows, seconds] = totals[step["name"].text];
    rows += std::max(number("read"), number("written"));
    seconds += number("seconds");
  }
  for (const auto &[name, total] : totals)
    marks[name].note = fmt::format("{:.0f} rows", total.first) +
                       (total.second > 0 ? fmt::format(", {:.3f} s", total.second) : "");
}

int graph(const Options &options) {
  InputFiles inputs;
  std::optional<ir::Module> module = loadModule(options, inputs, [](const frontend::Diagnostic &) {});
  std::map<std::string, Mark> marks;
  if (module)
    marks = markFusedStages(module->documents.front().transformation);
  if (!options.statistics.empty())
    noteStatistics(options, marks);
  std::string svg = drawDiagram(options.input, marks);
  if (svg.empty())
    fail("'{}' is no Kettle job or transformation", options.input);
  if (!module)
    fmt::print(stderr,
               "ktrc: note: no stages are marked, since the file has errors; `ktrc check` shows them\n");
  writeOutput(options, svg);
  return 0;
}

} // namespace ktrc::tool
