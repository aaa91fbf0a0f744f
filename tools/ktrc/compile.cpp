#include "codegen/link/executable.h"
#include "ir/linking.h"
#include "ir/printer.h"
#include "runtime/base/error.h"
#include "runtime/io/output_file.h"
#include "runtime/secrets/secrets.h"
#include "tools/ktrc/bundle.h"
#include "tools/ktrc/commands.h"
#include "tools/ktrc/java_access.h"
#include "tools/ktrc/load.h"

#include <filesystem>

namespace ktrc::tool {

namespace fs = std::filesystem;

static std::string outputPath(const Options &options) {
  std::string path = options.output;
  if (path.empty() && options.command == Command::Compile &&
      (options.emit == Emit::Executable || options.emit == Emit::Object))
    path = fs::path(options.input).stem().string() + (options.emit == Emit::Object ? ".o" : "");
  if (!options.bundle.empty())
    path = fs::path(options.bundle) / fs::path(path).filename();
  if (std::error_code ignored; fs::equivalent(path, options.input, ignored))
    fail("the output '{}' is the input file", path);
  return path;
}

static void write(const std::string &path, std::string_view bytes) {
  if (path.empty() || path == "-")
    return fmt::print("{}", bytes);
  OutputFile file(fs::absolute(path));
  file.write(bytes);
  file.publish();
}

void writeOutput(const Options &options, std::string_view bytes) { write(outputPath(options), bytes); }

static std::string cacheFolder() {
  if (const char *chosen = std::getenv("KTRC_CACHE_DIR"))
    return chosen;
  if (const char *caches = std::getenv("XDG_CACHE_HOME"); caches && *caches)
    return std::string(caches) + "/ktrc";
  const char *home = std::getenv("HOME");
  return home ? std::string(home) + "/.cache/ktrc" : std::string();
}

codegen::BuildOptions buildOptions(const Options &options) {
  return {fs::canonical("/proc/self/exe").parent_path().parent_path() / "lib/ktrc", cacheFolder(),
          options.interpret, options.keepSymbols};
}

int compile(const Options &options) {
  std::string output = outputPath(options);
  std::optional<ir::Module> module = loadModule(options, output);
  if (!module)
    return 1;
  if (options.emit == Emit::Ir) {
    write(output, ir::print(*module));
    return 0;
  }

  if (!options.bundle.empty())
    fs::create_directories(options.bundle);
  std::string home = realFolderOf(output.empty() ? options.input : output);
  module->settings.set("projectFolder",
                       fs::path(realFolderOf(options.input)).lexically_relative(home).string());
  codegen::BuildOptions build = buildOptions(options);
  embedJava(options, *module);
  using codegen::UnitFormat;
  if (options.emit == Emit::Executable)
    codegen::buildExecutable(*module, output, build);
  else
    write(
        output,
        compileWhole(*module, options.emit == Emit::Llvm ? UnitFormat::LlvmText : UnitFormat::Object, build));
  if (options.emit == Emit::Executable && saveSecrets(ir::print(*module), output))
    fmt::print(stderr, "ktrc: note: the passwords are in {}.secrets, which belongs beside the executable\n",
               output);
  if (!options.bundle.empty())
    bundle(*module, output, build.supportFolder);
  else
    for (const std::string &library : ir::sharedLibrariesOf(*module))
      fmt::print(stderr, "ktrc: note: the executable is dynamic, and needs {} where it runs\n", library);
  return 0;
}

} // namespace ktrc::tool
