// `ktrc pan` and `ktrc kitchen`, which pan.sh and kitchen.sh call: they take Kettle's command line, compile
// the file that it names unless the cache has it, and become the executable.
#include "codegen/link/executable.h"
#include "frontend/source/setting.h"
#include "ir/printer.h"
#include "runtime/base/environment.h"
#include "runtime/base/error.h"
#include "runtime/base/split.h"
#include "runtime/io/folder.h"
#include "runtime/io/input_file.h"
#include "runtime/io/path.h"
#include "runtime/launch/configuration.h"
#include "runtime/secrets/secrets.h"
#include "tools/ktrc/commands.h"
#include "tools/ktrc/java_access.h"
#include "tools/ktrc/program_cache.h"

#include <algorithm>

#include <unistd.h>

namespace ktrc::tool {
namespace {

enum ExitCode : int { Failed = 1, NothingRun = 7, MalformedOption = 8, NoArguments = 9 };

/// The folder of the file repository of that name.
std::string repositoryFolder(const std::string &name) {
  std::string file = kettleFile("repositories.xml");
  frontend::Diagnostics diagnostics;
  frontend::XmlDocument xml(file, pathExists(file) ? readFile(file) : "<repositories/>", diagnostics);
  if (const frontend::Diagnostic *error = diagnostics.firstError())
    fail("{}", error->render());
  for (const frontend::Setting &repository : xml.root().all("repository")) {
    if (repository["name"].text() != name)
      continue;
    if (repository["id"].text() != "KettleFileRepository")
      fail("the repository '{}' is not a file repository; export it to files", name);
    return localPath(environment.properties.expand(repository["base_directory"].text()));
  }
  fail("repositories.xml does not list the repository '{}'; add -norep to run without one", name);
}

class DropIn {
public:
  DropIn(bool isKitchen, std::span<const char *const> words) : isKitchen(isKitchen), words(words) {}

  int run() {
    if (words.empty() || std::string_view(words[0]) == "--help") {
      fmt::print("Usage: {} -file=FILE [OPTION]... [ARGUMENT]...\n"
                 "   or: {} -rep=NAME -dir=FOLDER -{}=NAME [OPTION]... [ARGUMENT]...\n\nOptions:\n{}",
                 script(), script(), isKitchen ? "job" : "trans", describeOptions());
      return words.empty() ? NoArguments : 0;
    }
    int exitCodeOfFailure = MalformedOption;
    try {
      commandLine.emplace(words, isKitchen);
      readCompilerOptions();
      exitCodeOfFailure = NothingRun;
      chooseFile();
      exitCodeOfFailure = Failed;
      return start();
    } catch (const std::exception &failure) {
      log(LogLevel::Error, failure.what());
      return exitCodeOfFailure;
    }
  }

private:
  const char *script() const { return isKitchen ? "kitchen.sh" : "pan.sh"; }

  std::string option(std::string_view name) const {
    const std::string *value = commandLine ? commandLine->find(name) : nullptr;
    return value ? *value : "";
  }

  void log(LogLevel level, std::string_view text) const {
    Log log;
    log.level = logLevelNamed(option("level")).value_or(LogLevel::Basic);
    try {
      if (std::string file = option(option("logfile").empty() ? "log" : "logfile"); !file.empty())
        log.addFile(localPath(file), true);
    } catch (const Error &) {
      // The console still gets the line.
    }
    log.write(level, isKitchen ? "Kitchen" : "Pan", text.substr(0, text.find_last_not_of('\n') + 1));
  }

  void readCompilerOptions() {
    if (!compilerOptions)
      return;
    std::vector<std::string> given = {"KTRC_OPTIONS", "-"};
    for (std::string_view word : splitAtAny(compilerOptions, " \t\n"))
      given.emplace_back(word);
    std::vector<const char *> pointers;
    std::ranges::transform(given, std::back_inserter(pointers), &std::string::c_str);
    if (parseOptions(static_cast<int>(pointers.size()), pointers.data(), options))
      fail("KTRC_OPTIONS must hold options of the compiler");
    options.input.clear();
  }

  void chooseFile() {
    Environment untouched = environment;
    readKettleSettings();
    for (std::string &mapping : commandLine->all("--map-path"))
      options.pathMappings.push_back(std::move(mapping));
    for (const std::string &mapping : options.pathMappings)
      addPathMapping(mapping);
    std::string repository = environment.properties.get("KETTLE_REPOSITORY", option("rep"));
    if (!repository.empty() && !commandLine->isOn("norep"))
      options.repository = repositoryFolder(repository);
    std::string name = option(isKitchen ? "job" : "trans");
    if (!options.repository.empty() && !name.empty())
      options.input = normalisePath(
          fmt::format("{}/{}/{}.{}", options.repository, option("dir"), name, isKitchen ? "kjb" : "ktr"));
    if (!option("file").empty() && !pathExists(options.input))
      options.input = localPath(option("file"));
    environment = untouched;
    if (options.input.empty() && commandLine->isOn("version"))
      log(LogLevel::Basic, fmt::format("Kettle version {0}, build {0}, build date : ", kettleVersion));
    if (options.input.empty())
      fail("there is nothing to run; name a file with -file");
    options.allowsMissing = true;
    for (const Assignment &parameter : commandLine->parameters)
      options.likelyValues.emplace_back(parameter.name, parameter.value);
  }

  std::optional<ir::Module> load(InputFiles &inputs) {
    std::vector<std::pair<LogLevel, std::string>> messages;
    std::optional<ir::Module> module =
        loadModule(options, inputs, [&](const frontend::Diagnostic &diagnostic) {
          using enum frontend::Diagnostic::Kind;
          if (diagnostic.kind != Note)
            messages.emplace_back(diagnostic.kind == Error ? LogLevel::Error : LogLevel::Detailed, "");
          messages.back().second += diagnostic.render();
          // Kitchen tells a job that cannot be read from one that fails.
          rootIsUnreadable |= diagnostic.kind == Error && inputs.size() <= 1 &&
                              (diagnostic.id == "unreadable-file" || diagnostic.id == "malformed-xml" ||
                               diagnostic.id == "not-kettle");
        });
    for (const auto &[level, text] : messages)
      log(level, text);
    if (module && module->documents.front().isJob != isKitchen) {
      log(LogLevel::Error, fmt::format("{} cannot run '{}'", script(), options.input));
      rootIsUnreadable = true;
      return std::nullopt;
    }
    if (module)
      module->settings.set("projectFolder", parentFolder(options.input));
    return module;
  }

  int failToLoad() const {
    fmt::print("ERROR: {} can't continue because the {} couldn't be loaded.\n", isKitchen ? "Kitchen" : "Pan",
               isKitchen ? "job" : "transformation");
    return isKitchen && rootIsUnreadable ? NothingRun : Failed;
  }

  static std::string compilerStamp(const codegen::BuildOptions &build) {
    std::string stamp;
    for (const std::string &file : {std::string("/proc/self/exe"), build.supportFolder + "/libktrc_llvm.so"})
      if (std::optional<FileStatus> status = statusOf(file))
        stamp += fmt::format("{} {} ", status->size, status->modifiedMillis);
    return stamp;
  }

  int start() {
    codegen::BuildOptions build = buildOptions(options);
    std::string key = Attr::list({script(), options.input, options.repository, normalisePath("."),
                                  build.supportFolder, compilerOptions ? compilerOptions : "",
                                  Attr::list({options.pathMappings.begin(), options.pathMappings.end()})})
                          .print();
    std::vector<const char *> arguments = {script()};
    arguments.insert(arguments.end(), words.begin(), words.end());
    std::optional<CachedProgram> cached;
    InputFiles inputs;
    try {
      if (build.cacheFolder.empty())
        fail("there is no folder for it");
      cached.emplace(build.cacheFolder, key, compilerStamp(build));
    } catch (const Error &error) {
      log(LogLevel::Minimal, "WARNING: running on the interpreter, without a cache: " + error.message);
      std::optional<ir::Module> module = load(inputs);
      return module ? interpret(*module, arguments) : failToLoad();
    }

    if (!cached->isCurrent() && (cached->lockForWriting(), !cached->isCurrent())) {
      std::optional<ir::Module> module = load(inputs);
      if (!module)
        return failToLoad();
      embedJava(options, *module);
      cached->replace(inputs, [&] {
        codegen::buildExecutable(*module, cached->path, build);
        saveSecrets(ir::print(*module), cached->path);
      });
    }
    arguments.push_back(nullptr);
    fflush(nullptr);
    execv(cached->path.c_str(), const_cast<char *const *>(arguments.data()));
    failWithErrno("run", cached->path);
  }

  bool isKitchen;
  std::span<const char *const> words;
  std::optional<CommandLine> commandLine;
  const char *compilerOptions = std::getenv("KTRC_OPTIONS");
  Options options;
  bool rootIsUnreadable = false;
};

} // namespace

int dropIn(bool isKitchen, std::span<const char *const> words) { return DropIn(isKitchen, words).run(); }

} // namespace ktrc::tool
