#include "tools/ktrc/options.h"

#include <CLI/CLI.hpp>

namespace ktrc::tool {

std::optional<int> parseOptions(int argumentCount, const char *const *arguments, Options &options) {
  CLI::App app("Compiles a Kettle job or transformation into a standalone executable.", "ktrc");
  app.set_version_flag("--version", "ktrc " KTRC_VERSION);
  app.add_option("file", options.input, "A job (.kjb), a transformation (.ktr) or IR text (.kir)")
      ->required();
  app.add_option("-o,--output", options.output,
                 "Where to write; by default the file's name without its extension");
  const std::map<std::string, Emit> kinds = {
      {"exe", Emit::Executable}, {"ir", Emit::Ir}, {"llvm", Emit::Llvm}, {"obj", Emit::Object}};
  std::string emit = "exe";
  app.add_option("--emit", emit, "What to write; ir and llvm go to standard output unless -o is given")
      ->check(CLI::IsMember(kinds));
  app.add_flag("!--no-passes", options.optimize, "Leave the IR as the front end made it");
  app.add_flag("-g,--keep-symbols", options.keepSymbols, "Keep function names, for profilers");
  try {
    app.parse(argumentCount, arguments);
  } catch (const CLI::ParseError &error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  options.emit = kinds.at(emit);
  return std::nullopt;
}

} // namespace ktrc::tool
