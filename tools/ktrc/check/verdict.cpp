#include "tools/ktrc/check/verdict.h"

#include "frontend/project.h"
#include "frontend/sources.h"
#include "runtime/base/ascii.h"
#include "tools/ktrc/load.h"

#include <fmt/core.h>

#include <algorithm>

namespace ktrc::tool {

using frontend::Diagnostic;
using frontend::Setting;

static constexpr std::string_view causeNames[] = {"gap", "fault", "configuration"};

std::string_view causeName(Cause cause) { return causeNames[static_cast<size_t>(cause)]; }

static Attr describeFindings(const std::vector<Finding> &findings) {
  Attr list = Attr::list();
  for (const Finding &finding : findings)
    list.add(Attr::dict({{"cause", causeName(finding.cause)},
                         {"id", finding.id},
                         {"topic", finding.topic},
                         {"place", finding.place},
                         {"message", finding.message},
                         {"advice", finding.advice},
                         {"subject", finding.subject}}));
  return list;
}

static std::vector<Finding> readFindings(const Attr &list) {
  std::vector<Finding> findings;
  for (const Attr &item : list.items())
    findings.push_back({static_cast<Cause>(std::ranges::find(causeNames, item["cause"].text()) - causeNames),
                        item["id"].text(), item["topic"].text(), item["place"].text(), item["message"].text(),
                        item["advice"].text(), item["subject"].text()});
  return findings;
}

Attr Verdict::describe() const {
  Attr description = Attr::dict({{"path", path},
                                 {"status", isReady() ? "ready" : "blocked"},
                                 {"kind", isJob ? "job" : "transformation"}});
  if (isReady())
    description.set("binding", lateBinding.empty() ? "native" : "late");
  return description.set("lateBinding", Attr::list({lateBinding.begin(), lateBinding.end()}))
      .set("blockers", describeFindings(blockers))
      .set("warnings", describeFindings(warnings));
}

Verdict Verdict::read(const Attr &description) {
  Verdict verdict{description["path"].text(), description["kind"].text() == "job",
                  readFindings(description["blockers"]), readFindings(description["warnings"])};
  for (const Attr &reason : description["lateBinding"].items())
    verdict.lateBinding.push_back(reason.text());
  return verdict;
}

static Cause causeOf(std::string_view id) {
  if (id.starts_with("unsupported-"))
    return Cause::Gap;
  return id == "unknown-child" || id == "undefined-connection" ? Cause::Configuration : Cause::Fault;
}

static std::string placeOf(frontend::Location location) {
  if (!location.file)
    return {};
  auto [line, column] = location.lineAndColumn();
  return fmt::format("{}:{}:{}", location.file->path, line, column);
}

namespace {
/// A message, taken apart. The type and name are those of the step or entry that it is about.
struct Sentence {
  std::string type, name, rest;
};
} // namespace

static Sentence splitSubject(frontend::Project &project, const Diagnostic &diagnostic) {
  std::string_view message = diagnostic.message;
  if (diagnostic.location.file && (message.starts_with("step `") || message.starts_with("job entry `")))
    if (std::optional<Setting> root = project.sources->open(diagnostic.location.file->path, {}))
      for (const Setting &element : frontend::stepsOrEntries(*root))
        if (std::string name = element["name"].text() + "` ";
            message.substr(message.find('`') + 1).starts_with(name))
          return {element["type"].text(), element["name"].text(),
                  std::string(message.substr(message.find('`') + 1 + name.size()))};
  if (message.starts_with("transformation `"))
    return {"transformation", "", std::string(message.substr(message.find("` ") + 2))};
  return {"", "", std::string(message)};
}

static std::string topicOf(const Diagnostic &diagnostic, const Sentence &sentence) {
  if (diagnostic.id == "unknown-child")
    return "a child that cannot be found";
  if (diagnostic.id == "unsupported-java-class")
    return "a Java class that needs its jar";
  const auto &[type, name, rest] = sentence;
  if (diagnostic.id == "unsupported-step" || diagnostic.id == "unsupported-entry")
    return fmt::format("{} type `{}`", diagnostic.id.substr(diagnostic.id.find('-') + 1), type);
  if (diagnostic.id == "unsupported-database")
    return "a kind of database without a driver";
  std::string what =
      causeOf(diagnostic.id) == Cause::Gap ? rest.substr(0, rest.find(", which ktrc")) : diagnostic.id;
  return type.empty() ? what : fmt::format("{}: {}", type, what);
}

Verdict internalFailure(const std::string &path, std::string message) {
  return {.path = path,
          .isJob = asciiLower(path).ends_with(".kjb"),
          .blockers = {{Cause::Gap, "internal-error", "a failure of ktrc itself", path, std::move(message)}}};
}

Verdict judge(const std::string &path, const Options &options,
              const frontend::ProjectOptions &projectOptions) {
  frontend::Diagnostics diagnostics;
  frontend::Project project(diagnostics, projectOptions);
  project.scriptTier = options.scriptTier;
  project.compile(path);
  Verdict verdict{.path = path, .isJob = asciiLower(path).ends_with(".kjb")};
  Finding *last = nullptr;
  for (const Diagnostic &diagnostic : std::vector(diagnostics.all().begin(), diagnostics.all().end())) {
    if (diagnostic.kind == Diagnostic::Kind::Note) {
      last->advice += (last->advice.empty() ? "" : "; ") + diagnostic.message;
      continue;
    }
    // The compiler only warns of a gap that late binding keeps it from being sure of.
    Cause cause = causeOf(diagnostic.id);
    bool blocks = diagnostic.kind == Diagnostic::Kind::Error || cause == Cause::Gap;
    Sentence sentence = splitSubject(project, diagnostic);
    last = &(blocks ? verdict.blockers : verdict.warnings)
                .emplace_back(cause, diagnostic.id, topicOf(diagnostic, sentence),
                              placeOf(diagnostic.location), diagnostic.message, "", sentence.name);
  }
  for (const frontend::Remark &remark : project.remarks)
    if (std::string reason =
            fmt::format("{}: `{}` {}", placeOf(remark.location), remark.subject, remark.text);
        remark.text.find("late-bound") != std::string::npos &&
        std::ranges::count(verdict.lateBinding, reason) == 0)
      verdict.lateBinding.push_back(std::move(reason));
  if (verdict.isReady())
    prepareModule(options, project.module);
  return verdict;
}

} // namespace ktrc::tool
