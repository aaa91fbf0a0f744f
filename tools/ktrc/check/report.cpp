#include "tools/ktrc/check/report.h"

#include "runtime/base/arena.h"
#include "runtime/encoding/encoding.h"
#include "runtime/quickjs/rewrite.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace ktrc::tool {

Report::Report(std::vector<Verdict> all) : verdicts(std::move(all)) {
  std::map<std::string, RankedBlocker> byTopic;
  for (const Verdict &verdict : verdicts) {
    ++(!verdict.isReady() ? blocked : verdict.lateBinding.empty() ? native : lateBound);
    std::map<std::string, Cause> topics;
    for (const Finding &blocker : verdict.blockers)
      topics.emplace(blocker.topic, blocker.cause);
    for (const auto &[topic, cause] : topics) {
      RankedBlocker &ranked = byTopic.try_emplace(topic, RankedBlocker{cause, topic}).first->second;
      ranked.jobs += verdict.isJob;
      ranked.files += 1;
      ranked.alone += topics.size() == 1;
    }
  }
  for (auto &[topic, ranked] : byTopic)
    ranking.push_back(std::move(ranked));
  std::ranges::stable_sort(ranking, std::greater(),
                           [](const RankedBlocker &ranked) { return std::pair(ranked.jobs, ranked.files); });
}

std::string Report::summary() const {
  size_t ready = native + lateBound;
  return fmt::format("{} of {} files are ready ({}%): {} native, {} late-bound", ready, verdicts.size(),
                     100 * ready / verdicts.size(), native, lateBound);
}

static std::string textOf(const Verdict &verdict) {
  std::string text = fmt::format("{:<10}  {}\n", verdict.label(), verdict.path);
  if (verdict.isReady() && !verdict.lateBinding.empty())
    text += fmt::format("    {}\n", verdict.lateBinding.front());
  std::set<std::string> shown;
  auto show = [&](std::string_view label, const Finding &finding, const std::vector<Finding> &all) {
    if (!shown.insert(finding.topic).second)
      return;
    auto more = std::ranges::count(all, finding.topic, &Finding::topic) - 1;
    text += fmt::format("    {}: {}{}{}{}\n", label, finding.place, finding.place.empty() ? "" : ": ",
                        finding.message, more > 0 ? fmt::format(" (and {} more)", more) : "");
    if (!finding.advice.empty())
      text += fmt::format("      {}\n", finding.advice);
  };
  for (const Finding &blocker : verdict.blockers)
    show(causeName(blocker.cause), blocker, verdict.blockers);
  for (const Finding &warning : verdict.warnings)
    show("warning", warning, verdict.warnings);
  return text;
}

std::string Report::text() const {
  std::string text;
  for (const Verdict &verdict : verdicts)
    text += textOf(verdict);
  if (!ranking.empty())
    text += "\n Jobs  Files  Alone  Cause          Blocker\n";
  for (const RankedBlocker &ranked : ranking)
    text += fmt::format("{:5}  {:5}  {:5}  {:<13}  {}\n", ranked.jobs, ranked.files, ranked.alone,
                        causeName(ranked.cause), ranked.topic);
  return text + "\n" + summary() + "\n";
}

/// For dictionaries and lists of text. A file's name need not be UTF-8, but JSON must be.
static std::string jsonOf(const Attr &value) {
  if (value.items().empty() && value.print() != "[]") {
    Arena arena;
    return quickjs::quoted(Encoding::utf8().decode(arena, arena.copy(value.text())));
  }
  bool isList = value.keys().empty();
  std::string text = isList ? "[" : "{";
  for (size_t i = 0; i < value.items().size(); ++i)
    text += (i > 0 ? ", " : "") + (isList ? "" : quickjs::quoted(value.keys()[i]) + ": ") +
            jsonOf(value.items()[i]);
  return text + (isList ? "]" : "}");
}

std::string Report::json() const {
  std::string text = "{\"files\": [";
  for (const Verdict &verdict : verdicts)
    text += (&verdict == verdicts.data() ? "\n  " : ",\n  ") + jsonOf(verdict.describe());
  text += "],\n \"blockers\": [";
  for (const RankedBlocker &ranked : ranking)
    text += fmt::format(R"({}{{"topic": {}, "cause": "{}", "jobs": {}, "files": {}, "alone": {}}})",
                        &ranked == ranking.data() ? "\n  " : ",\n  ", jsonOf(ranked.topic),
                        causeName(ranked.cause), ranked.jobs, ranked.files, ranked.alone);
  return text + fmt::format("],\n \"summary\": {{\"native\": {}, \"lateBound\": {}, \"blocked\": {}}}}}\n",
                            native, lateBound, blocked);
}

} // namespace ktrc::tool
