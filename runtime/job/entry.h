// The interface of job entries. An entry is a function, whose value chooses between success and failure hops:
//
//   static bool fileExists(EntryRun &run) { return pathExists(run.path("file")); }
//   KTRC_ENTRY(file_exists, fileExists);
//
// An Error that it throws is logged and counted, and makes it false.
#pragma once

#include "runtime/base/attr.h"
#include "runtime/base/error.h"
#include "runtime/base/registry.h"
#include "runtime/engine/scope.h"

namespace ktrc {

/// One execution of an entry.
struct EntryRun {
  Scope &job;
  const std::string &name;
  const Attr &settings;
  /// The job's, as they were when the entry started.
  Variables variables;
  /// It arrives from the previous entry, and goes on to the next.
  Result &result;
  /// Whether a loop or a repeating start has been here already, in this run of the job.
  bool hasRunBefore;

  bool flag(std::string_view key) const { return settings[key].flag(); }
  /// A text setting with its variables replaced.
  std::string expanded(std::string_view key) const { return variables.expand(settings[key].text()); }
  /// The same as a whole number. Other text is warned about, and gives the fallback, as empty text does.
  int64_t integer(std::string_view key, int64_t fallback) const;
  /// The same as a local path.
  std::string path(std::string_view key) const;

  void log(LogLevel level, std::string_view text) const { job.log.write(level, name, text); }
  /// Logs and counts an error.
  void error(std::string_view text);
  /// Runs the code, and reports what it throws with `error`. Returns whether it threw nothing.
  bool attempt(FunctionRef<void()> code);
  void addResultFile(const std::string &path, std::string_view type = "GENERAL");
  /// Runs the code with the log that the entry's `log` settings ask for: the job's, or one with its own file.
  void withOwnLog(FunctionRef<void(const Log &log)> code);
  /// Returns false, early, if the job is stopped.
  bool sleep(int64_t millis) const;
};

struct EntryKind {
  /// `files_move`, which the IR spells `files.move`.
  std::string_view name;
  bool (*run)(EntryRun &run);
};

std::span<const EntryKind> allEntryKinds();

} // namespace ktrc

#define KTRC_ENTRY(name, function)                                                                           \
  extern "C" KTRC_TABLE_ROW(ktrc_entries, ::ktrc::EntryKind) ktrc_entry_##name = {#name, function}
