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

/// Adds a time, by default the present, to a base name by a mask of Java's.
std::string stampedName(std::string_view name, std::string_view mask, bool beforeExtension,
                        std::optional<int64_t> millis = {});
/// The same by `{mask, beforeExtension}`.
std::string stampedName(std::string_view name, const Attr &stamp, std::optional<int64_t> millis = {});
/// A stamped path in the folder that nothing has yet.
std::string uniquePath(const EntryRun &run, std::string_view folder, std::string_view name,
                       std::string_view mask, bool beforeExtension);

/// Once a file is packed or unpacked, `afterwards` may have it deleted, or moved to `doneFolder`.
void prepareDisposal(const EntryRun &run);
void disposeOfSource(const EntryRun &run, const std::string &path);

/// Runs an entry that sorts files into good ones and bad ones, for which `treat` throws. Lines start with a
/// name and a wildcard for the whole URI.
bool treatEachFile(EntryRun &run, const std::vector<Line> &lines,
                   FunctionRef<void(const std::string &file, const Line &line)> treat);

/// Counts what succeeded and failed, and judges by the entry's `successCondition` and `limit`.
class Tally {
public:
  /// Entries differ on whether as many errors as the limit make a failure.
  explicit Tally(EntryRun &run, bool limitFails = false);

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
  bool limitFails;
};

} // namespace ktrc
