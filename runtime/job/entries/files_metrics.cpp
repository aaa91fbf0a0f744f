// Compares the number or the total size of some files with given values.
#include "runtime/base/ascii.h"
#include "runtime/engine/row_block.h"
#include "runtime/io/path.h"
#include "runtime/io/wildcard.h"
#include "runtime/job/comparison.h"
#include "runtime/job/file_work.h"

namespace ktrc {

/// Lines of a name, a wildcard, and Y to search subfolders.
static std::vector<Line> findSources(const EntryRun &run) {
  const std::string &source = run.settings["source"].text();
  std::vector<Line> lines;
  if (source == "filenamesresult") {
    Wildcard names(run.expanded("wildcard"));
    for (const auto &file : run.result.files)
      if (pathExists(file.first) && names.selects(baseName(file.first)))
        lines.push_back({fileUri(file.first), "", ""});
  } else if (source == "previousresult") {
    forEachRow(run.result.rows, [&](const RowSpan &row) {
      Line &line = lines.emplace_back();
      for (std::string_view key : {"fileField", "wildcardField", "subfoldersField"})
        line.push_back(run.settings[key].isSet() ? run.variables.expand(fieldText(row, run.expanded(key)))
                                                 : "");
      return true;
    });
  } else if ((lines = readLines(run, {"name", "wildcard", "subfolders"})).empty()) {
    fail("the entry lists no files");
  }
  return lines;
}

static bool evaluateMetrics(EntryRun &run) {
  int64_t total = 0, unit = run.settings["unitBytes"].integer();
  auto add = [&](const std::string &file) {
    total += unit > 0 ? statusOf(file).value_or(FileStatus()).size : 1;
  };
  for (const Line &line : findSources(run))
    run.attempt([&] {
      std::string path = localPath(line[0]);
      if (!pathExists(path))
        fail("'{}' does not exist", path);
      if (!isFolder(path))
        return add(path);
      Wildcard names(line[1]);
      walkFolder(path, descendIf(asciiLower(line[2]) == "y"), [&](const FolderItem &item) {
        if (!item.isFolder && names.selects(item.name))
          add(item.path);
      });
    });
  return meetsCondition(run, static_cast<double>(total) / static_cast<double>(std::max<int64_t>(unit, 1)),
                        parseNumber);
}
KTRC_ENTRY(files_measure, evaluateMetrics);

} // namespace ktrc
