// `ktrc compare`: runs a project under ktrc and under Kettle, each in a fresh copy, and shows what differs.
#include "ir/linking.h"
#include "runtime/base/error.h"
#include "runtime/io/process.h"
#include "tools/ktrc/commands.h"
#include "tools/ktrc/load.h"
#include "tools/ktrc/trial/confinement.h"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <future>

namespace ktrc::tool {
namespace {

namespace fs = std::filesystem;

struct Trial {
  fs::path folder;
  int exitCode = 0;
  double seconds = 0;
  /// By `step.copy`, its counters in each run.
  std::map<std::string, std::multiset<std::string>> counters;
  /// The first log line that tells of a refused write.
  std::string refusal;

  void takeLogLine(std::string_view line) {
    constexpr std::string_view mark = " - Finished processing ";
    if (size_t end = line.find(mark), start = line.find(" - "); end != line.npos && start < end)
      counters[std::string(line.substr(start + 3, end - start - 3))].emplace(line.substr(end + mark.size()));
    if (refusal.empty() && line.find("Permission denied") != line.npos)
      refusal = line;
  }
};

/// The first line in which the files differ, as it is shown. Nothing if they have the same bytes.
std::string firstDifference(const fs::path &kettleFile, const fs::path &ktrcFile) {
  std::ifstream kettle(kettleFile), ktrc(ktrcFile);
  if (!kettle || !ktrc)
    return fmt::format("only {} has it", kettle ? "Kettle" : "ktrc");
  auto next = [](std::ifstream &file) {
    std::string line;
    return !std::getline(file, line) ? "(the end of the file)"
           : file.eof()              ? line + " (no line break)"
                                     : line;
  };
  auto shown = [](const std::string &line) { return fmt::format("{:?}", line.substr(0, 300)); };
  for (size_t number = 1; kettle || ktrc; ++number)
    if (std::string theirs = next(kettle), ours = next(ktrc); theirs != ours)
      return fmt::format("line {}\n  Kettle  {}\n  ktrc    {}", number, shown(theirs), shown(ours));
  return {};
}

class Comparison {
public:
  explicit Comparison(const Options &options)
      : options(options), project(options.projectFolder.empty() ? fs::path(realFolderOf(options.input))
                                                                : fs::canonical(options.projectFolder)) {
    fs::path entry =
        (realFolderOf(options.input) / fs::path(options.input).filename()).lexically_relative(project);
    if (*entry.begin() == "..")
      fail("{} is not inside {}", options.input, project.string());
    std::string pattern = fs::temp_directory_path() / "ktrc-compare-XXXXXX";
    if (!mkdtemp(pattern.data()))
      failWithErrno("create", pattern);
    scratch = pattern;
    copy = scratch / "project";
    input = copy / entry;
  }
  Comparison(const Comparison &) = delete;
  ~Comparison() {
    std::error_code ignored;
    if (!keepsCopies)
      fs::remove_all(scratch, ignored);
  }

  int run() {
    std::optional<Trial> ktrc = runKtrc();
    if (!ktrc)
      return 2;
    copyProject();
    fs::path script =
        fs::absolute(options.kettleFolder) / (input.extension() == ".kjb" ? "kitchen.sh" : "pan.sh");
    Trial kettle = runTrial("kettle", {{script, "-file=" + input.string()}});
    size_t differences = compareFiles(kettle, *ktrc) + compareCounters(kettle, *ktrc);
    differences += kettle.exitCode != ktrc->exitCode;
    fmt::print("Kettle  exit code {}, {:.3f} s\nktrc    exit code {}, {:.3f} s\n", kettle.exitCode,
               kettle.seconds, ktrc->exitCode, ktrc->seconds);
    keepsCopies = differences > 0;
    if (keepsCopies)
      fmt::print("Differences: {}. Both results are in {}\n", differences, scratch.string());
    else
      fmt::print("No differences.\n");
    return keepsCopies ? 1 : 0;
  }

private:
  /// Links are followed, so that nothing in the copy leads back to the original.
  void copyProject() const {
    fs::create_directory(copy);
    for (auto item =
             fs::recursive_directory_iterator(project, fs::directory_options::follow_directory_symlink);
         item != end(item); ++item) {
      fs::path target = copy / item->path().lexically_relative(project);
      if (item->path() == scratch || item->path().filename() == ".git") {
        item.disable_recursion_pending();
      } else if (item->is_directory()) {
        fs::create_directory(target);
      } else if (item->is_regular_file()) {
        fs::copy_file(*item, target);
        fs::last_write_time(target, item->last_write_time());
      }
    }
  }

  /// Both sides run at the same path, since outputs may hold it.
  Trial runTrial(std::string_view side, ktrc::Command command) const {
    Trial trial{scratch / side};
    command.words.insert(command.words.end(), options.runArguments.begin(), options.runArguments.end());
    command.folder = copy;
    auto start = std::chrono::steady_clock::now();
    trial.exitCode = runCommand(
        command, [&](bool, std::string_view line) { trial.takeLogLine(line); }, [] { return false; });
    trial.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    fs::rename(copy, trial.folder);
    return trial;
  }

  std::optional<Trial> runKtrc() const {
    copyProject();
    Options compiling = options;
    compiling.input = input;
    compiling.output = scratch / "program";
    if (compile(compiling) != 0)
      return std::nullopt;
    ktrc::Command command{{compiling.output}};
    if (options.allowsOutside)
      return runTrial("ktrc", command);
    // Only the clients of servers, and Java, come as shared libraries.
    if (std::optional<ir::Module> module = loadModule(compiling);
        module && !ir::sharedLibrariesOf(*module).empty())
      fail("this project may reach a server; add --allow-outside to let it, twice");
    const char *given = getenv("PENTAHO_DI_JAVA_OPTIONS");
    command.variables.set("PENTAHO_DI_JAVA_OPTIONS",
                          fmt::format("{} -Djava.io.tmpdir={}", given ? given : "", scratch.string()));
    command.variables.set("TMPDIR", scratch.string());
    // A thread of its own, so that Kettle stays free to write its caches.
    Trial trial = std::async(std::launch::async, [&] {
                    forbidWritingOutside(scratch);
                    return runTrial("ktrc", command);
                  }).get();
    if (!trial.refusal.empty())
      fail("this project writes outside its folder; add --allow-outside to let it, twice. Its log says:\n{}",
           trial.refusal);
    return trial;
  }

  size_t compareFiles(const Trial &kettle, const Trial &ktrc) const {
    std::set<fs::path> files;
    for (const Trial *trial : {&kettle, &ktrc})
      for (const fs::directory_entry &item : fs::recursive_directory_iterator(trial->folder))
        if (item.is_regular_file())
          files.insert(item.path().lexically_relative(trial->folder));
    size_t differences = 0;
    for (const fs::path &file : files) {
      std::error_code missing;
      if (std::string difference = firstDifference(kettle.folder / file, ktrc.folder / file);
          !difference.empty()) {
        fmt::print("differs  {}: {}\n", file.string(), difference);
        ++differences;
      } else if (fs::last_write_time(project / file, missing) != fs::last_write_time(ktrc.folder / file)) {
        fmt::print("same     {}\n", file.string());
      }
    }
    return differences;
  }

  static size_t compareCounters(Trial &kettle, Trial &ktrc) {
    for (const auto &[step, runs] : ktrc.counters)
      kettle.counters[step];
    size_t differences = 0;
    for (const auto &[step, theirs] : kettle.counters) {
      const std::multiset<std::string> &ours = ktrc.counters[step];
      auto [their, our] = std::ranges::mismatch(theirs, ours);
      if (theirs == ours) {
        fmt::print("same     {} {}\n", step, *ours.begin());
        continue;
      }
      fmt::print("differs  {}\n  Kettle  {}\n  ktrc    {}\n", step,
                 their == theirs.end() ? "(no further run)" : *their,
                 our == ours.end() ? "(no further run)" : *our);
      ++differences;
    }
    return differences;
  }

  const Options &options;
  fs::path project, scratch, copy, input;
  bool keepsCopies = false;
};

} // namespace

int compare(const Options &options) { return Comparison(options).run(); }

} // namespace ktrc::tool
