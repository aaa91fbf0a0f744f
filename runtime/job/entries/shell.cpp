// Runs a script, given inline or as a file. Arguments and variables reach it as data, through no shell.
#include "runtime/base/ascii.h"
#include "runtime/engine/row_block.h"
#include "runtime/io/path.h"
#include "runtime/io/process.h"
#include "runtime/job/entry.h"

#include <cstdlib>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ktrc {
namespace {

/// A file that only its owner can read, since variables in the text may hold passwords.
class TemporaryScript {
public:
  TemporaryScript(const std::string &folder, std::string text) : path(joinPath(folder, "ktrc-shell-XXXXXX")) {
    int descriptor = mkostemp(path.data(), O_CLOEXEC);
    if (descriptor < 0)
      failWithErrno("create a script in", folder);
    std::erase(text, '\r');
    bool isWritten =
        write(descriptor, text.data(), text.size()) == std::ssize(text) && fchmod(descriptor, 0700) == 0;
    if (close(descriptor) != 0 || !isWritten) {
      unlink(path.c_str());
      failWithErrno("write", path);
    }
  }
  TemporaryScript(const TemporaryScript &) = delete;
  ~TemporaryScript() { unlink(path.c_str()); }

  std::string path;
};

std::vector<std::string> argumentsFor(const EntryRun &run, const ResultRows &rows) {
  std::vector<std::string> arguments;
  if (run.flag("argumentsFromRows"))
    forEachRow(rows, [&](const RowSpan &row) {
      for (std::string &text : rowTexts(row))
        arguments.push_back(std::move(text));
      return true;
    });
  else
    for (const Attr &argument : run.settings["arguments"].items())
      arguments.push_back(run.variables.expand(argument.text()));
  return arguments;
}

void runOnce(EntryRun &run, const Log &log, const ResultRows &rows) {
  Command command{argumentsFor(run, rows), run.variables};
  if (!trimAscii(run.settings["folder"].text()).empty() && !isFolder(command.folder = run.path("folder")))
    fail("there is no working folder '{}'", command.folder);
  std::optional<TemporaryScript> script;
  if (run.settings["script"].isSet())
    script.emplace(localPath(run.variables.get("java.io.tmpdir", "/tmp")), run.expanded("script"));
  command.words.insert(command.words.begin(), script ? script->path : run.path("file"));
  log.write(LogLevel::Basic, run.name, "Executing command : " + command.words[0]);
  if (script && !run.expanded("script").starts_with("#!"))
    command.words.insert(command.words.begin(), "/bin/sh");

  auto logLine = [&](bool isStderr, std::string_view line) {
    log.write(isStderr ? LogLevel::Error : LogLevel::Basic, run.name,
              fmt::format("({}) {}", isStderr ? "stderr" : "stdout", line));
  };
  run.result.exitStatus = runCommand(command, logLine, [&] { return run.job.isStopped(); });
  if (run.result.exitStatus != 0) {
    log.write(LogLevel::Basic, run.name,
              fmt::format("The command ended with exit status {}", run.result.exitStatus));
    run.result.errors = 1;
  }
}

bool runShell(EntryRun &run) {
  run.withOwnLog([&](const Log &log) {
    if (!run.flag("perRow"))
      return runOnce(run, log, run.result.rows);
    forEachRow(run.result.rows, [&](const RowSpan &row) {
      runOnce(run, log, {row});
      return run.result.errors == 0 && !run.job.isStopped();
    });
  });
  return run.result.errors == 0;
}

} // namespace

KTRC_ENTRY(shell_run, runShell);

} // namespace ktrc
