#include "tools/ktrc/load.h"

#include "frontend/project.h"
#include "ir/parser.h"
#include "ir/passes/passes.h"
#include "ir/verifier.h"
#include "runtime/io/input_file.h"
#include "tools/ktrc/explain.h"
#include "tools/ktrc/java_access.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace ktrc::tool {

static std::optional<ir::Module> readModule(const Options &options) {
  if (options.input.ends_with(".kir"))
    return ir::parse(readFile(options.input));
  enableJava(options);
  frontend::Diagnostics diagnostics;
  frontend::Project project(diagnostics);
  project.scriptTier = options.scriptTier;
  project.load(options.input);
  if (options.command == Command::Explain)
    fmt::print("{}", explainRemarks(project.remarks));
  for (const frontend::Diagnostic &diagnostic : diagnostics.all())
    fmt::print(stderr, "{}", diagnostic.render());
  if (diagnostics.errorCount() == 0)
    return std::move(project.module);
  auto shown =
      std::ranges::count(diagnostics.all(), frontend::Diagnostic::Kind::Error, &frontend::Diagnostic::kind);
  fmt::print(stderr, "{} error{}\n", shown, shown == 1 ? "" : "s");
  return std::nullopt;
}

std::optional<ir::Module> loadModule(const Options &options) {
  std::optional<ir::Module> module = readModule(options);
  if (!module)
    return module;
  ir::verify(*module);
  if (options.optimize)
    ir::optimize(*module);
  else
    for (ir::Document &document : module->documents)
      ir::schedule(document.transformation);
  ir::verify(*module);
  return module;
}

std::string realFolderOf(const std::string &file) {
  return std::filesystem::weakly_canonical(std::filesystem::absolute(file).parent_path());
}

} // namespace ktrc::tool
