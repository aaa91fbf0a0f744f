#include "runtime/job/file_work.h"

#include "runtime/engine/row_block.h"
#include "runtime/io/path.h"
#include "runtime/io/time_stamp.h"
#include "runtime/io/wildcard.h"

namespace ktrc {

std::vector<Line> readLines(const EntryRun &run, std::initializer_list<std::string_view> columns) {
  std::vector<Line> lines;
  if (run.flag("fromRows")) {
    forEachRow(run.result.rows, [&](const RowSpan &row) {
      if (lines.emplace_back(rowTexts(row)).size() < columns.size())
        fail("the result rows have {} fields, and this entry needs {}", lines.back().size(), columns.size());
      lines.back().resize(columns.size());
      return true;
    });
  } else {
    for (const Attr &given : run.settings["lines"].items()) {
      Line &line = lines.emplace_back();
      for (std::string_view column : columns)
        line.push_back(given[column].text());
    }
  }
  for (Line &line : lines)
    for (std::string &text : line)
      text = run.variables.expand(text);
  return lines;
}

void forEachFile(const EntryRun &run, const std::string &path, std::string_view wildcard,
                 FunctionRef<void(const std::string &file)> visit, Descend deep) {
  if (!isFolder(path))
    return visit(path);
  Wildcard names(wildcard);
  walkFolder(path, run.flag("subfolders") ? deep : Descend::No, [&](const FolderItem &item) {
    if (!item.isFolder && names.selects(item.name) && !run.job.isStopped())
      visit(item.path);
  });
}

void requireFolder(std::string_view folder, bool create) {
  if (create)
    createFolders(folder);
  else if (!isFolder(std::string(folder)))
    fail("there is no folder '{}'", folder);
}

std::string stampedName(std::string_view name, std::string_view mask, bool beforeExtension) {
  size_t cut = beforeExtension ? std::min(name.rfind('.'), name.size()) : name.size();
  return std::string(name).insert(cut, timeStamp(mask));
}

std::string stampedName(std::string_view name, const Attr &stamp, std::string_view timeMask) {
  std::string mask = stamp["format"].text();
  if (mask.empty())
    mask = std::string(stamp["date"].flag() ? "_yyyyMMdd" : "") +
           (stamp["time"].flag() ? "_" + std::string(timeMask) : "");
  return stampedName(name, mask, stamp["beforeExtension"].flag());
}

Tally::Tally(EntryRun &run)
    : run(run), condition(run.settings["successCondition"].text()), limit(run.integer("limit", 10)) {}

bool Tally::hasGivenUp() const {
  int64_t errors = run.result.errors;
  if (run.job.isStopped())
    return true;
  return errors > 0 && condition != "at_least" && (condition != "errors_less" || errors >= limit);
}

void Tally::attempt(FunctionRef<void()> code) {
  if (!hasGivenUp())
    run.attempt(code);
}

bool Tally::finish() {
  run.result.lines[Counter::Written] = successes;
  return condition == "at_least" ? successes >= limit
                                 : run.result.errors <= (condition == "errors_less" ? limit : 0);
}

} // namespace ktrc
