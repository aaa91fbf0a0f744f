#include "runtime/job/file_work.h"

#include "runtime/engine/row_block.h"
#include "runtime/io/file_operations.h"
#include "runtime/io/path.h"
#include "runtime/io/wildcard.h"
#include "runtime/time/date_format.h"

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

std::string stampedName(std::string_view name, std::string_view mask, bool beforeExtension,
                        std::optional<int64_t> millis) {
  if (mask.empty())
    return std::string(name);
  size_t cut = beforeExtension ? std::min(name.rfind('.'), name.size()) : name.size();
  DateFormat format(mask, Locale::byDefault(), TimeZone::byDefault(), true);
  return std::string(name).insert(cut, format.toString(millis.value_or(currentMillis())));
}

std::string stampedName(std::string_view name, const Attr &stamp, std::optional<int64_t> millis) {
  return stampedName(name, stamp["mask"].text(), stamp["beforeExtension"].flag(), millis);
}

std::string uniquePath(const EntryRun &run, std::string_view folder, std::string_view name,
                       std::string_view mask, bool beforeExtension) {
  std::string path;
  while (pathExists(path = joinPath(folder, stampedName(name, mask, beforeExtension))))
    if (!run.sleep(1))
      fail("stopped while naming '{}'", path);
  return path;
}

void prepareDisposal(const EntryRun &run) {
  if (run.settings["afterwards"].text() == "move")
    requireFolder(run.path("doneFolder"), run.flag("createDoneFolder"));
}

void disposeOfSource(const EntryRun &run, const std::string &path) {
  const std::string &action = run.settings["afterwards"].text();
  if (action == "delete")
    deleteFile(path);
  else if (action == "move")
    moveFile(path, joinPath(run.path("doneFolder"), baseName(path)));
}

bool treatEachFile(EntryRun &run, const std::vector<Line> &lines,
                   FunctionRef<void(const std::string &file, const Line &line)> treat) {
  Tally tally(run, true);
  for (const Line &line : lines)
    tally.attempt([&] {
      std::string path = localPath(line[0]);
      if (!pathExists(path))
        fail("'{}' does not exist", path);
      Wildcard uris(isFolder(path) ? line[1] : "");
      forEachFile(run, path, {}, [&](const std::string &file) {
        if (tally.hasGivenUp() || !uris.selects(fileUri(file)))
          return;
        bool isGood = run.attempt([&] { treat(file, line); });
        tally.successes += isGood;
        run.result.lines[Counter::Rejected] += !isGood;
        if (run.flag(isGood ? "addGood" : "addBad"))
          run.addResultFile(file);
      });
    });
  bool succeeded = tally.finish();
  if (succeeded)
    run.result.errors = 0;
  return succeeded;
}

Tally::Tally(EntryRun &run, bool limitFails)
    : run(run), condition(run.settings["successCondition"].text()), limit(run.integer("limit", 10)),
      limitFails(limitFails) {}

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
                                 : run.result.errors <= (condition == "errors_less" ? limit - limitFails : 0);
}

} // namespace ktrc
