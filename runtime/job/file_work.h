// What the entries that work on many files have in common.
#pragma once

#include "runtime/io/folder.h"
#include "runtime/job/entry.h"

namespace ktrc {

using Line = std::vector<std::string>;

/// The entry's `lines`, or with `fromRows` the leading fields of the result rows, with variables replaced.
std::vector<Line> readLines(const EntryRun &run, std::initializer_list<std::string_view> columns);

/// Visits a file itself, or the files in a folder that match, within subfolders too if `subfolders` is set.
void forEachFile(const EntryRun &run, const std::string &path, std::string_view wildcard,
                 FunctionRef<void(const std::string &file)> visit, Descend deep = Descend::Yes);

/// Throws unless the folder is there, or may be created.
void requireFolder(std::string_view folder, bool create);

/// Adds the time to a base name, as `{date, time, format, beforeExtension}` asks.
std::string stampedName(std::string_view name, const Attr &stamp, std::string_view timeMask = "HHmmssSSS");
/// Adds the time by a mask of Java's.
std::string stampedName(std::string_view name, std::string_view mask, bool beforeExtension);

/// Counts what succeeded and failed, and judges by the entry's `successCondition` and `limit`.
class Tally {
public:
  explicit Tally(EntryRun &run);

  /// Runs the code unless the entry has given up or been stopped. What it throws counts as an error.
  void attempt(FunctionRef<void()> code);
  bool hasGivenUp() const;
  /// Records the successes as lines written, and tells whether the entry succeeded.
  bool finish();

  int64_t successes = 0;

private:
  EntryRun &run;
  const std::string &condition;
  int64_t limit;
};

} // namespace ktrc
