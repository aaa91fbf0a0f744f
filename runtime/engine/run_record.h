// The way from the engine to log tables, which only some executables hold. runtime/database implements it.
#pragma once

#include "runtime/engine/transformation_run.h"

namespace ktrc {

/// The account of one run of a document that has the setting `logTables`. Its calls throw if it cannot be
/// kept.
class RunRecord {
public:
  virtual ~RunRecord() = default;

  /// Any thread may call it.
  virtual void noteEntry(std::string_view name, const Result &result) = 0;
  virtual void finish(const Result &job) = 0;
  virtual void finish(const TransformationResult &transformation) = 0;
};

/// The variables in which a record leaves its run's batch number, and the end of the last good run.
constexpr std::string_view batchIdVariable = "Internal.Log.Batch.Id",
                           lastEndVariable = "Internal.Log.Last.End";
/// Where the range of dates starts if no run has been logged.
constexpr int64_t earliestDate = -2'208'992'400'000;

/// Null if the scope's document has no log table.
std::unique_ptr<RunRecord> startRecord(Scope &scope);

} // namespace ktrc

extern "C" [[gnu::weak]] ktrc::RunRecord *ktrc_start_log_tables(ktrc::Scope &scope);
