#include "runtime/launch/launch.h"

#include "runtime/base/environment.h"
#include "runtime/base/error.h"
#include "runtime/engine/progress.h"
#include "runtime/engine/statistics.h"
#include "runtime/engine/transformation_run.h"
#include "runtime/io/embedded_files.h"
#include "runtime/io/input_file.h"
#include "runtime/io/output_file.h"
#include "runtime/io/path.h"
#include "runtime/job/call.h"
#include "runtime/job/children.h"
#include "runtime/job/job_run.h"
#include "runtime/jvm/bridge.h"
#include "runtime/launch/configuration.h"
#include "runtime/time/local_time.h"

#include <algorithm>
#include <charconv>
#include <csignal>
#include <cstdio>

#include <unistd.h>

namespace ktrc {
namespace {

enum ExitCode : int {
  Succeeded = 0,
  Failed = 1,
  Unexpected = 2,
  NotInitialised = 3,
  NothingRun = 7,
  MalformedOption = 8,
};

/// Writes to the standard output with no prefix.
void printBare(const std::string &text) {
  fwrite(text.data(), 1, text.size(), stdout);
  fflush(stdout);
}

void handleSignals() {
  // A second signal ends the process at once.
  struct sigaction action = {};
  action.sa_flags = SA_RESETHAND;
  action.sa_handler = [](int) {
    stopRequested = true;
    // In case something waits without end, on a pipe or a server.
    constexpr unsigned graceSeconds = 6;
    signal(SIGALRM, [](int) { _exit(Failed); });
    alarm(graceSeconds);
  };
  sigaction(SIGTERM, &action, nullptr);
  sigaction(SIGINT, &action, nullptr);
  // A closed pipe or a file size limit is an error of the write. Unlike SIG_IGN, a handler is not handed on
  // to child processes.
  action.sa_flags = SA_RESTART;
  action.sa_handler = [](int) {};
  sigaction(SIGPIPE, &action, nullptr);
  sigaction(SIGXFSZ, &action, nullptr);
}

std::string describeDuration(int64_t seconds) {
  if (seconds <= 60)
    return fmt::format("{} seconds", seconds);
  constexpr int64_t hour = 3600, day = 24 * hour;
  std::string text;
  int64_t rest = seconds;
  if (seconds > day)
    text += fmt::format("{} days, ", std::exchange(rest, rest % day) / day);
  if (seconds > hour)
    text += fmt::format("{} hours, ", std::exchange(rest, rest % hour) / hour);
  return text + fmt::format("{} minutes and {} seconds ({} seconds total)", rest / 60, rest % 60, seconds);
}

std::string describeMoment(int64_t millis) {
  return fmt::format("{}.{:03}", formatLocalTime(millis, "%Y/%m/%d %H:%M:%S"), millis % 1000);
}

bool isKnownRepository(const std::string &name) {
  std::string file = kettleFile("repositories.xml");
  return pathExists(file) && readFile(file).find("<name>" + name + "</name>") != std::string::npos;
}

class Launch {
public:
  Launch(Program &program, std::span<const char *const> words)
      : document(program.documents.front()), words(words), scope{.program = &program} {}

  int run() {
    // What a failure means depends on how far the launch has come.
    int exitCodeOfFailure = MalformedOption;
    try {
      CommandLine commandLine(words.subspan(1), document.isJob);
      if (commandLine.isOn("--help"))
        return printHelp();
      exitCodeOfFailure = Failed;
      readKettleSettings();
      exitCodeOfFailure = MalformedOption;
      applyOptions(commandLine, scope.program->settings["projectFolder"].text());
      exitCodeOfFailure = Failed;
      openLog(commandLine);
      std::optional<OutputFile> statistics;
      if (const std::string *path = commandLine.find("--stats-json"))
        statistics.emplace(normalisePath(*path));
      gathersStatistics = statistics.has_value();
      exitCodeOfFailure = NothingRun;
      refuseRepositoryWork(commandLine);
      checkWords(commandLine);
      if (commandLine.isOn("listparam")) {
        printBare(describeParameters(commandLine.parameters));
        return NothingRun;
      }
      exitCodeOfFailure = Unexpected;
      if (const Attr &java = scope.program->settings["java"]; java.isSet())
        ktrc_jvm_enable_embedded(java);
      for (const Attr &source : scope.program->settings["sources"].items())
        if (source["isData"].flag())
          embedFile(projectPath(source["path"].text(), environment.projectFolder), source["text"].text());
      scope.variables = environment.properties;
      scope.arguments = commandLine.arguments;
      enterDocument(scope, document, commandLine.parameters);
      handleSignals();
      Progress::enable();
      int exitCode = document.isJob ? runAsKitchen() : runAsPan();
      if (statistics) {
        statistics->write(statisticsAsJson(exitCode, currentMillis() - start));
        statistics->publish();
      }
      return exitCode;
    } catch (const std::exception &failure) {
      scope.log.write(LogLevel::Error, {}, failure.what());
      return exitCodeOfFailure;
    }
  }

private:
  int printHelp() const {
    printBare(fmt::format(
        "Runs the {} [{}], which ktrc compiled from {}.\n\nUsage: {} [OPTION]... [ARGUMENT]...\n\n{}",
        document.isJob ? "job" : "transformation", document.name, baseName(document.settings["path"].text()),
        baseName(words.front()), describeOptions()));
    if (std::string parameters = describeParameters({}); !parameters.empty())
      printBare("\n" + parameters);
    return Succeeded;
  }

  std::string describeParameters(std::span<const Assignment> given) const {
    std::string text;
    for (const Attr &parameter : document.settings["parameters"].items()) {
      const std::string &name = parameter["name"].text(), &fallback = parameter["default"].text();
      const std::string *value = findAssigned(given, name);
      text += fmt::format("Parameter: {}={}{}{} : {}\n", name, value ? *value : "",
                          fallback.empty() ? "" : ", default=", fallback, parameter["description"].text());
    }
    return text;
  }

  void openLog(const CommandLine &commandLine) {
    const std::string *level = commandLine.find("level");
    scope.log.level = logLevelNamed(level ? *level : "").value_or(LogLevel::Basic);
    const std::string *file =
        commandLine.find("logfile") ? commandLine.find("logfile") : commandLine.find("log");
    if (file && !file->empty())
      scope.log.addFile(localPath(*file), true);
    scope.log.toConsole = !environment.properties.isOn("KETTLE_DISABLE_CONSOLE_LOGGING");

    std::string_view subject = document.isJob ? "Kitchen" : "";
    if (level && !level->empty()) {
      std::string_view shown = logLevelNamed(*level) ? std::string_view(*level) : "Basic";
      scope.log.write(LogLevel::Minimal, subject, fmt::format("Logging is at level : {}", shown));
    }
    if (commandLine.isOn("version"))
      scope.log.write(LogLevel::Basic, subject,
                      fmt::format("Kettle version {0}, build {0}, build date : ", kettleVersion));
    scope.log.write(LogLevel::Minimal, subject, "Start of run.");
  }

  static void refuseRepositoryWork(const CommandLine &commandLine) {
    for (std::string_view option : {"listdir", "listrep", "listtrans", "listjobs", "exprep", "export"}) {
      const std::string *value = commandLine.find(option);
      if (option.starts_with("list") ? commandLine.isOn(option) : value && !value->empty())
        fail("a compiled executable cannot serve -{}", option);
    }
    const std::string *option = commandLine.find("rep");
    std::string repository = environment.properties.get("KETTLE_REPOSITORY", option ? *option : "");
    if (!repository.empty() && !commandLine.isOn("norep") && !isKnownRepository(repository))
      fail("repositories.xml does not list the repository '{}'; add -norep to run without one", repository);
  }

  /// Points out what Kettle would drop in silence.
  void checkWords(const CommandLine &commandLine) const {
    auto warn = [&](const std::string &text) { scope.log.write(LogLevel::Minimal, {}, "WARNING: " + text); };
    for (const auto &[name, value] : commandLine.parameters) {
      auto isDeclared = [&](const Attr &parameter) { return parameter["name"].text() == name; };
      if (findAssigned(commandLine.parameters, name) != &value)
        scope.log.write(LogLevel::Error, {},
                        fmt::format("the parameter {} is given twice; the first value is used", name));
      else if (std::ranges::none_of(document.settings["parameters"].items(), isDeclared))
        warn(fmt::format("[{}] declares no parameter {}, so it has no effect", document.name, name));
    }
    for (const std::string &argument : commandLine.arguments)
      if (argument.starts_with("--"))
        warn(fmt::format("{} is not an option, and is passed on as an argument",
                         argument.substr(0, argument.find('='))));
    if (const std::string *level = commandLine.find("level");
        level && !level->empty() && !logLevelNamed(*level))
      warn(fmt::format("there is no log level '{}', so Basic is used", *level));
    std::string_view compiled = baseName(document.settings["path"].text());
    if (const std::string *file = commandLine.find("file");
        file && !file->empty() && !file->ends_with(compiled))
      warn(fmt::format("-file has no effect: this executable runs {}", compiled));
  }

  /// Gives the seconds that the run took.
  int64_t logEnd(bool withErrors) const {
    int64_t stop = currentMillis(), seconds = (stop - start) / 1000;
    if (stopRequested)
      scope.log.write(LogLevel::Error, {}, "The run was stopped by a signal.");
    scope.log.write(LogLevel::Minimal, {}, "Finished!");
    if (withErrors)
      scope.log.write(LogLevel::Error, {}, "Finished with errors");
    if (scope.log.shows(LogLevel::Minimal))
      scope.log.write(LogLevel::Minimal, {},
                      fmt::format("Start={}, Stop={}\nProcessing ended after {}.", describeMoment(start),
                                  describeMoment(stop), describeDuration(seconds)));
    return seconds;
  }

  int runAsKitchen() {
    scope.log.write(LogLevel::Minimal, scope.name, "Start of job execution");
    Result result = runJob(scope, {});
    scope.log.write(LogLevel::Minimal, scope.name, "Job execution finished");
    logEnd(result.errors > 0);
    return result.succeeded && !stopRequested ? Succeeded : Failed;
  }

  int runAsPan() {
    TransformationResult result = runTransformation(document.transformation, scope);
    if (!result.initialised) {
      printBare("Unable to prepare and initialize this transformation\n");
      return NotInitialised;
    }
    int64_t seconds = logEnd(false);
    if (stopRequested)
      return Failed;
    if (result.errors > 0) {
      int code = Failed;
      std::string chosen = scope.variables.get("KETTLE_TRANS_PAN_JVM_EXIT_CODE");
      std::from_chars(chosen.data(), chosen.data() + chosen.size(), code);
      return code;
    }
    std::string trailer = " ";
    for (const StepRun &step : result.steps) {
      int64_t lines = std::max(step.counters[Counter::Read], step.counters[Counter::Written]);
      trailer += fmt::format("\nStep {} ended successfully, processed {} lines. ( {} lines/s)",
                             step.subject(), lines, seconds > 0 ? std::to_string(lines / seconds) : "-");
    }
    scope.log.write(LogLevel::Basic, scope.name, trailer);
    return Succeeded;
  }

  const Document &document;
  std::span<const char *const> words;
  Scope scope;
  int64_t start = currentMillis();
};

} // namespace

int launch(Program &program, std::span<const char *const> commandLine) {
  return Launch(program, commandLine).run();
}

} // namespace ktrc
