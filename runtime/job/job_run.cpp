#include "runtime/job/job_run.h"

#include "runtime/engine/program.h"
#include "runtime/engine/run_record.h"
#include "runtime/job/entry.h"

#include <thread>

namespace ktrc {

KTRC_DEFINE_TABLE(allEntryKinds, ktrc_entries, EntryKind)

namespace {

struct Entry {
  const std::string &name;
  const Attr &settings;
  const EntryKind &kind;
  /// The entries that follow a true and a false result.
  std::vector<uint32_t> onSuccess;
  std::vector<uint32_t> onFailure;
  mutable bool hasRun = false;
};

const EntryKind &entryKind(std::string name) {
  for (char &c : name)
    c = c == '.' ? '_' : c;
  for (const EntryKind &kind : allEntryKinds())
    if (kind.name == name)
      return kind;
  fail("this executable lacks the job entry '{}'", name);
}

class JobRun {
public:
  JobRun(Scope &scope, RunRecord *record) : scope(scope), record(record) {
    const Attr &job = scope.document->job;
    for (const Attr &entry : job["entries"].items())
      entries.push_back({entry["name"].text(), entry["settings"], entryKind(entry["kind"].text())});
    for (const Attr &hop : job["hops"].items()) {
      Entry &from = entries[hop["from"].integer()];
      auto to = static_cast<uint32_t>(hop["to"].integer());
      if (hop["when"].text() != "failure")
        from.onSuccess.push_back(to);
      if (hop["when"].text() != "success")
        from.onFailure.push_back(to);
    }
  }

  Result run(const Result &previous) const {
    Result result;
    do
      result = walk(0, previous);
    while (entries[0].settings["repeat"].flag() && !scope.isStopped());
    result.stopped = scope.isStopped();
    return result;
  }

private:
  /// An entry that has run, with hops still to be followed.
  struct Fork {
    std::span<const uint32_t> targets;
    Result result;
    /// How many entries were unfinished when it ran.
    size_t depth;
  };

  /// Runs an entry and all that follows it. It does not recurse, since a job may loop any number of times.
  Result walk(uint32_t index, Result result) const {
    std::vector<Fork> forks;
    // Kettle logs that an entry has finished only once its whole branch has.
    std::vector<uint32_t> unfinished;
    while (true) {
      std::span<const uint32_t> targets = execute(entries[index], result);
      if (scope.isStopped())
        forks.clear();
      else if (entries[index].settings["parallel"].flag())
        launchInParallel(targets, result);
      else if (!targets.empty())
        forks.push_back({targets, std::exchange(result, {}), unfinished.size()});

      result.succeeded &= result.errors == 0;
      for (size_t depth = forks.empty() ? 0 : forks.back().depth; unfinished.size() > depth;
           unfinished.pop_back())
        log("Finished job entry [{}] (result=[{}])", entries[unfinished.back()].name, result.succeeded);
      if (forks.empty())
        return result;

      Fork &fork = forks.back();
      index = fork.targets.front();
      fork.targets = fork.targets.subspan(1);
      announce(entries[index], fork.result);
      if (scope.log.shows(LogLevel::Basic))
        unfinished.push_back(index);
      if (fork.targets.empty()) {
        result = std::move(fork.result);
        forks.pop_back();
      } else {
        result = fork.result;
      }
    }
  }

  /// Gives the entries to run next.
  std::span<const uint32_t> execute(const Entry &entry, Result &result) const {
    EntryRun run{scope,          entry.name,
                 entry.settings, scope.snapshot(),
                 result,         std::atomic_ref(entry.hasRun).exchange(true)};
    run.log(LogLevel::Detailed, "Starting job entry");
    bool succeeded = false;
    run.attempt([&] { succeeded = entry.kind.run(run); });
    result.succeeded = succeeded;
    if (record)
      record->noteEntry(entry.name, result);
    return succeeded ? entry.onSuccess : entry.onFailure;
  }

  void announce(const Entry &entry, Result &result) const {
    log("Starting entry [{}]", entry.name);
    if (!entry.settings["keepsErrors"].flag())
      result.errors = 0;
  }

  /// The branches' errors, rows and files are added to the result; their flags are not.
  void launchInParallel(std::span<const uint32_t> targets, Result &result) const {
    std::vector<Result> results(targets.size());
    {
      std::vector<std::jthread> threads;
      for (uint32_t target : targets) {
        announce(entries[target], result);
        Result &branch = results[threads.size()] = result;
        threads.emplace_back([this, target, &branch] { branch = walk(target, std::move(branch)); });
        log("Launched job entry [{}] in parallel.", entries[target].name);
      }
    }
    for (Result &branch : results) {
      result.absorb(branch);
      result.rows.insert(result.rows.end(), branch.rows.begin(), branch.rows.end());
    }
  }

  template <class... Arguments>
  void log(fmt::format_string<const Arguments &...> format, const Arguments &...arguments) const {
    if (scope.log.shows(LogLevel::Basic))
      scope.log.write(LogLevel::Basic, scope.name, fmt::format(format, arguments...));
  }

  Scope &scope;
  RunRecord *record;
  std::vector<Entry> entries;
};

} // namespace

Result runJob(Scope &scope, const Result &previous) {
  Result result;
  try {
    std::unique_ptr<RunRecord> record = startRecord(scope);
    result = JobRun(scope, record.get()).run(previous);
    if (record)
      record->finish(result);
  } catch (const Error &error) {
    scope.log.write(LogLevel::Error, scope.name, error.message);
    result.succeeded = false;
    ++result.errors;
  }
  return result;
}

} // namespace ktrc
