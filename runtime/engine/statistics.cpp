#include "runtime/engine/statistics.h"

#include "runtime/engine/program.h"
#include "runtime/json/scanner.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

namespace ktrc {
namespace {

struct StepTotals {
  std::string name;
  uint32_t copy;
  Counters counters;
  int64_t busyTime = 0;
};

struct TransformationTotals {
  std::string name;
  std::string path;
  int64_t runs = 0;
  std::vector<StepTotals> steps;
};

std::mutex totalsMutex;
std::vector<TransformationTotals> allTotals;

/// A late-bound transformation may have other steps in each run.
StepTotals &totalsOf(std::vector<StepTotals> &steps, const StepRun &step) {
  auto matches = [&](const StepTotals &known) { return known.name == step.name && known.copy == step.copy; };
  if (step.index < steps.size() && matches(steps[step.index]))
    return steps[step.index];
  auto found = std::ranges::find_if(steps, matches);
  return found != steps.end() ? *found : steps.emplace_back(StepTotals{std::string(step.name), step.copy});
}

std::string asJson(std::string_view text) {
  Arena arena;
  TextBuilder out = TextBuilder::start(arena, text.size());
  json::appendQuoted(arena, out, arena.copy(text));
  return std::string(out.view());
}

std::string asJson(const StepTotals &step) {
  std::string text = fmt::format(R"({{"name": {}, "copy": {})", asJson(step.name), step.copy);
  for (size_t i = 0; i < counterNames.size(); ++i)
    text += fmt::format(R"(, "{}": {})", counterNames[i], step.counters.values[i]);
  return text + fmt::format(R"(, "seconds": {:.6f}}})", static_cast<double>(step.busyTime) / 1e9);
}

} // namespace

void addStatistics(const Scope &scope, std::span<const StepRun> steps,
                   std::span<const std::atomic<int64_t>> busyTimes) {
  std::string path = scope.document ? scope.document->settings["path"].text() : "";
  std::lock_guard lock(totalsMutex);
  auto found = std::ranges::find(allTotals, path, &TransformationTotals::path);
  TransformationTotals &totals =
      found != allTotals.end() ? *found : allTotals.emplace_back(TransformationTotals{scope.name, path});
  ++totals.runs;
  for (const StepRun &step : steps) {
    StepTotals &sums = totalsOf(totals.steps, step);
    for (size_t i = 0; i < counterNames.size(); ++i)
      sums.counters.values[i] += step.counters.values[i];
    sums.busyTime += busyTimes[step.index];
  }
}

std::string statisticsAsJson(int exitCode, int64_t millis) {
  std::string text = fmt::format(R"({{"exitCode": {}, "seconds": {:.3f}, "transformations": [)", exitCode,
                                 static_cast<double>(millis) / 1e3);
  std::lock_guard lock(totalsMutex);
  for (const TransformationTotals &totals : allTotals) {
    text += &totals == allTotals.data() ? "\n " : ",\n ";
    text += fmt::format(R"({{"name": {}, "path": {}, "runs": {}, "steps": [)", asJson(totals.name),
                        asJson(totals.path), totals.runs);
    for (const StepTotals &step : totals.steps)
      text += (&step == totals.steps.data() ? "\n  " : ",\n  ") + asJson(step);
    text += "]}";
  }
  return text + "]}\n";
}

} // namespace ktrc
