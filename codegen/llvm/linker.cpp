#include "codegen/llvm/linker.h"

#include "runtime/base/error.h"

#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>

#include <deque>

namespace ktrc::codegen {

static std::string writeTemporary(const std::string &object) {
  int descriptor = -1;
  llvm::SmallString<128> path;
  std::error_code problem = llvm::sys::fs::createTemporaryFile("ktrc", "o", descriptor, path);
  if (!problem) {
    llvm::raw_fd_ostream file(descriptor, true);
    file << object;
    file.close();
    problem = file.error();
    file.clear_error();
  }
  if (problem)
    fail("cannot write a temporary file: {}", problem.message());
  return std::string(path);
}

void linkExecutable(const std::vector<std::string> &objects, const std::vector<std::string> &symbols,
                    const std::string &path, const NativeOptions &options) {
  // nostart-stop-gc keeps the rows of the tables that the linker assembles (runtime/base/registry.h).
  std::vector<std::string> command = {KTRC_LINKER,
                                      "-static",
                                      "--gc-sections",
                                      "--eh-frame-hdr",
                                      "-z",
                                      "nostart-stop-gc",
                                      "-o",
                                      path,
                                      "@" + options.supportFolder + "/link-first.args"};
  if (!options.keepSymbols)
    command.emplace_back("--strip-all");
  for (const std::string &symbol : symbols)
    command.push_back("--undefined=" + symbol);
  std::deque<llvm::FileRemover> removers;
  for (const std::string &object : objects)
    removers.emplace_back(command.emplace_back(writeTemporary(object)));
  command.push_back(options.supportFolder + "/libktrc_runtime.a");
  command.push_back("@" + options.supportFolder + "/link-last.args");

  std::string problem;
  std::vector<llvm::StringRef> arguments(command.begin(), command.end());
  if (llvm::sys::ExecuteAndWait(KTRC_LINKER, arguments, std::nullopt, {}, 0, 0, &problem) != 0)
    fail("cannot link '{}'{}", path, problem.empty() ? "" : ": " + problem);
}

} // namespace ktrc::codegen
