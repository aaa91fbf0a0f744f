#include "codegen/link/linker.h"

#include "runtime/base/error.h"
#include "runtime/engine/binder.h"
#include "runtime/io/scratch_folder.h"

#include <algorithm>
#include <cstring>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ktrc::codegen {

static bool succeeds(std::vector<std::string> command) {
  std::vector<char *> words;
  for (std::string &word : command)
    words.push_back(word.data());
  words.push_back(nullptr);
  pid_t child = 0;
  errno = posix_spawn(&child, words.front(), nullptr, nullptr, words.data(), environ);
  if (errno != 0)
    failWithErrno("run", command.front());
  int status = 0;
  return waitpid(child, &status, 0) == child && status == 0;
}

void linkExecutable(const LinkInputs &inputs, const std::string &path, const BuildOptions &options) {
  const std::string &support = options.supportFolder;
  std::string_view kind = inputs.sharedLibraries.empty() ? "static" : "dynamic";
  std::vector<std::string> command = {KTRC_LINKER, "-o", path, "-L" + support,
                                      fmt::format("@{}/{}-first.args", support, kind)};
  if (!options.keepSymbols)
    command.emplace_back("--strip-all");
  for (const std::string &symbol : inputs.symbols)
    command.push_back("--undefined=" + symbol);
  ScratchFolder scratch;
  for (const std::string &object : inputs.objects)
    command.push_back(scratch.add(object, "o"));
  // The binder may meet any step, so it needs every row of the tables of steps, built-ins and operators.
  if (std::ranges::count(inputs.symbols, binderSymbol) > 0) {
    command.emplace_back("--whole-archive");
    for (std::string_view archive : {"binder", "frontend", "runtime"})
      command.push_back(fmt::format("{}/libktrc_{}.a", support, archive));
    command.emplace_back("--no-whole-archive");
  }
  for (std::string_view archive : {"runtime", "drivers", "interpreter", "ir"})
    command.push_back(fmt::format("{}/libktrc_{}.a", support, archive));
  for (const std::string &library : inputs.sharedLibraries)
    command.push_back("-l:" + library);
  command.push_back(fmt::format("@{}/{}-last.args", support, kind));
  if (!succeeds(std::move(command)))
    fail("cannot link '{}'", path);
}

} // namespace ktrc::codegen
