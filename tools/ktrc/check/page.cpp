// The report as one HTML page, with no scripts and nothing to fetch.
#include "runtime/base/error.h"
#include "tools/ktrc/check/report.h"
#include "tools/ktrc/diagram.h"

namespace ktrc::tool {

static constexpr std::string_view head = R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>ktrc check</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #0f172a; max-width: 72em; margin: 2em auto; padding: 0 1em }
td, th { padding: .2em .7em; text-align: left; border-bottom: 1px solid #e2e8f0; vertical-align: top }
table { border-collapse: collapse } td:nth-child(-n+3), th:nth-child(-n+3) { text-align: right }
summary, li, td:last-child { overflow-wrap: anywhere } summary { cursor: pointer; padding: .15em 0 }
summary b { display: inline-block; width: 6.5em } .ready { color: #15803d } .blocked { color: #dc2626 }
figure { margin: .5em 0 1em; overflow: auto; border: 1px solid #e2e8f0 } small { color: #475569 }
</style>
)";

static std::string diagramOf(const Verdict &verdict) {
  std::map<std::string, Mark> marks;
  for (const Finding &blocker : verdict.blockers)
    if (blocker.place.starts_with(verdict.path + ":"))
      marks[blocker.subject] = {"#fecaca", "!"};
  try {
    return drawDiagram(verdict.path, marks);
  } catch (const Error &) {
    // The verdict already says that the file cannot be read.
    return {};
  }
}

static std::string sectionOf(const Verdict &verdict) {
  std::string html =
      fmt::format("<details><summary><b class=\"{}\">{}</b>{}</summary><ul>\n",
                  verdict.isReady() ? "ready" : "blocked", verdict.label(), escapedText(verdict.path));
  auto list = [&](std::string_view label, const Finding &finding) {
    html += fmt::format("<li><b>{}</b>: {} <small>{} {}</small>\n", label, escapedText(finding.message),
                        escapedText(finding.place), escapedText(finding.advice));
  };
  for (const Finding &blocker : verdict.blockers)
    list(causeName(blocker.cause), blocker);
  for (const Finding &warning : verdict.warnings)
    list("warning", warning);
  for (const std::string &reason : verdict.lateBinding)
    html += fmt::format("<li>{}\n", escapedText(reason));
  return html + "</ul><figure>" + diagramOf(verdict) + "</figure></details>\n";
}

std::string Report::html() const {
  std::string html = fmt::format("{}<h1>{}</h1>\n", head, summary());
  if (!ranking.empty()) {
    html += "<h2>Blockers</h2>\n<table><tr><th>Jobs<th>Files<th>Alone<th>Cause<th>Blocker\n";
    for (const RankedBlocker &ranked : ranking)
      html += fmt::format("<tr><td>{}<td>{}<td>{}<td>{}<td>{}\n", ranked.jobs, ranked.files, ranked.alone,
                          causeName(ranked.cause), escapedText(ranked.topic));
    html += "</table>\n";
  }
  html += "<h2>Files</h2>\n";
  for (const Verdict &verdict : verdicts)
    html += sectionOf(verdict);
  return html + "</html>\n";
}

} // namespace ktrc::tool
