// ktrc: Kettle files in, a native executable out.
#include "codegen/llvm/backend.h"
#include "frontend/project.h"
#include "ir/parser.h"
#include "ir/passes/passes.h"
#include "ir/printer.h"
#include "ir/verifier.h"
#include "runtime/base/error.h"
#include "runtime/io/input_file.h"
#include "tools/ktrc/options.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace fs = std::filesystem;

namespace ktrc::tool {

static std::optional<ir::Module> readModule(const Options &options) {
  if (options.input.ends_with(".kir"))
    return ir::parse(readFile(options.input));
  frontend::Diagnostics diagnostics;
  frontend::Project project(diagnostics);
  project.load(options.input);
  for (const frontend::Diagnostic &diagnostic : diagnostics.all())
    fmt::print(stderr, "{}", diagnostic.render());
  if (diagnostics.errorCount() == 0)
    return std::move(project.module);
  auto shown =
      std::ranges::count(diagnostics.all(), frontend::Diagnostic::Kind::Error, &frontend::Diagnostic::kind);
  fmt::print(stderr, "{} error{}\n", shown, shown == 1 ? "" : "s");
  return std::nullopt;
}

static std::string outputPath(const Options &options) {
  std::string path = options.output;
  if (path.empty() && (options.emit == Emit::Executable || options.emit == Emit::Object))
    path = fs::path(options.input).stem().string() + (options.emit == Emit::Object ? ".o" : "");
  if (std::error_code ignored; fs::equivalent(path, options.input, ignored))
    fail("the output '{}' is the input file", path);
  return path;
}

static void write(const std::string &path, std::string_view bytes) {
  if (path.empty() || path == "-")
    return fmt::print("{}", bytes);
  if (!(std::ofstream(path, std::ios::binary) << bytes << std::flush))
    failWithErrno("write", path);
}

static fs::path realFolderOf(const std::string &file) {
  return fs::weakly_canonical(fs::absolute(file).parent_path());
}

static int compile(const Options &options) {
  std::string output = outputPath(options);
  std::optional<ir::Module> module = readModule(options);
  if (!module)
    return 1;
  ir::verify(*module);
  if (options.optimize) {
    ir::optimize(*module);
    ir::verify(*module);
  }
  if (options.emit == Emit::Ir) {
    write(output, ir::print(*module));
    return 0;
  }

  fs::path home = realFolderOf(output.empty() ? options.input : output);
  module->settings.set("projectFolder", realFolderOf(options.input).lexically_relative(home).string());
  codegen::NativeOptions native{fs::canonical("/proc/self/exe").parent_path().parent_path() / "lib/ktrc",
                                options.keepSymbols};
  if (options.emit == Emit::Executable)
    codegen::compileToExecutable(*module, output, native);
  else
    write(output,
          (options.emit == Emit::Llvm ? codegen::compileToLlvm : codegen::compileToObject)(*module, native));
  return 0;
}

} // namespace ktrc::tool

int main(int argumentCount, char **arguments) {
  ktrc::tool::Options options;
  if (std::optional<int> status = parseOptions(argumentCount, arguments, options))
    return *status;
  try {
    return compile(options);
  } catch (const std::exception &error) {
    fmt::print(stderr, "ktrc: error: {}\n", error.what());
    return 1;
  }
}
