#include "tools/ktrc/load.h"

#include "frontend/child_search.h"
#include "frontend/sources.h"
#include "frontend/streamsets/pipeline.h"
#include "ir/parser.h"
#include "ir/passes/passes.h"
#include "ir/verifier.h"
#include "runtime/base/environment.h"
#include "runtime/base/error.h"
#include "runtime/database/schemas.h"
#include "runtime/io/output_file.h"
#include "runtime/io/path.h"
#include "runtime/launch/configuration.h"
#include "runtime/secrets/secrets.h"
#include "tools/ktrc/explain.h"
#include "tools/ktrc/java_access.h"

#include <filesystem>

#include <glob.h>

namespace ktrc::tool {

static std::vector<std::string> filesMatching(const std::string &pattern) {
  glob_t found{};
  glob(pattern.c_str(), GLOB_BRACE, nullptr, &found);
  std::vector<std::string> files;
  for (const char *path : std::span(found.gl_pathv, found.gl_pathc))
    if (extensionOf(path) == "ktr" || extensionOf(path) == "kjb")
      files.push_back(normalisePath(path));
  globfree(&found);
  if (files.empty())
    fail("--include '{}' matches no job or transformation", pattern);
  return files;
}

frontend::ProjectOptions projectOptions(const Options &options, std::set<std::string> &settingsFiles) {
  frontend::ProjectOptions project{.allowsMissing = options.allowsMissing};
  // The properties only help to find children. Nothing else of this machine's settings may reach the code.
  Environment untouched = environment;
  readKettleSettings();
  project.likely = environment.properties;
  if (std::string file = kettleFile("kettle.properties"); pathExists(file))
    settingsFiles.insert(normalisePath(file));
  environment = untouched;

  for (const auto &[name, value] : options.likelyValues)
    project.likely.set(name, value);
  for (const std::string &definition : options.definitions) {
    size_t equals = definition.find('=');
    if (equals == 0 || equals == definition.npos)
      fail("--define takes NAME=VALUE, not '{}'", definition);
    project.defined.set(definition.substr(0, equals), definition.substr(equals + 1));
  }
  for (const std::string &mapping : options.pathMappings)
    addPathMapping(mapping);
  if (!options.schemas.empty())
    project.schemas = db::readSchemas(options.schemas);
  if (!options.repository.empty())
    project.repository = normalisePath(options.repository);
  for (const std::string &pattern : options.includes)
    for (std::string &file : filesMatching(pattern))
      project.includes.push_back(std::move(file));
  return project;
}

static std::optional<ir::Module> readModule(const Options &options, InputFiles &inputs,
                                            FunctionRef<void(const frontend::Diagnostic &)> report) {
  if (options.input.ends_with(".kir"))
    return ir::parse(inputs[normalisePath(options.input)] = readFile(options.input));
  enableJava(options);
  frontend::Diagnostics diagnostics;
  std::set<std::string> settingsFiles;
  frontend::Project project(diagnostics, projectOptions(options, settingsFiles));
  project.scriptTier = options.scriptTier;
  if (options.command == Command::Preview)
    project.module.settings.set(
        "preview", Attr::dict({{"path", baseName(options.input)}, {"step", options.previewStep}}));
  frontend::SourceFile pipeline{options.input};
  std::vector<std::string> grants;
  for (const std::string &folder : options.readableFolders)
    grants.push_back(normalisePath(folder));
  if (options.input.ends_with(".json"))
    frontend::streamsets::compilePipeline(project, pipeline, grants);
  else
    project.compile(options.input);
  if (options.command == Command::Explain)
    fmt::print("{}", explainRemarks(project.remarks));
  inputs = project.sources->contents;
  if (!options.schemas.empty())
    inputs[normalisePath(options.schemas)] = readFile(options.schemas);
  addSecrets(project.secrets);
  for (const frontend::Diagnostic &diagnostic : diagnostics.all())
    report(diagnostic);
  for (const std::string &jar : jarsOf(options))
    inputs[jar] = readFile(jar);
  // A job may write its properties anew in each run, and they merely guide the search.
  settingsFiles.merge(project.search->propertiesFiles);
  for (const std::string &file : options.depfile.empty() ? std::set<std::string>() : settingsFiles)
    inputs[file];
  return diagnostics.firstError() ? std::nullopt : std::optional(std::move(project.module));
}

void prepareModule(const Options &options, ir::Module &module) {
  ir::verify(module);
  if (options.optimize)
    ir::optimize(module);
  else
    for (ir::Document &document : module.documents)
      ir::schedule(document.transformation);
  ir::verify(module);
}

std::optional<ir::Module> loadModule(const Options &options, InputFiles &inputs,
                                     FunctionRef<void(const frontend::Diagnostic &)> report) {
  std::optional<ir::Module> module = readModule(options, inputs, report);
  if (module)
    prepareModule(options, *module);
  return module;
}

static std::string escapedForMake(std::string_view path) {
  std::string text;
  for (char c : path)
    text.append(c == '$' ? "$" : c == ' ' || c == '#' ? "\\" : "").push_back(c);
  return text;
}

static void writeDepfile(const std::string &path, const std::string &target, const InputFiles &inputs) {
  std::string rule = escapedForMake(target) + ":", stubs;
  for (const auto &[input, bytes] : inputs) {
    std::string name = escapedForMake(frontend::shortened(input));
    rule += " \\\n  " + name;
    // With a rule of its own, a file that has since been deleted does not stop Make.
    stubs += name + ":\n";
  }
  OutputFile file(normalisePath(path));
  file.write(rule + "\n" + stubs);
  file.publish();
}

std::optional<ir::Module> loadModule(const Options &options, const std::string &target) {
  InputFiles inputs;
  size_t errors = 0;
  std::optional<ir::Module> module = loadModule(options, inputs, [&](const frontend::Diagnostic &diagnostic) {
    fmt::print(stderr, "{}", diagnostic.render());
    errors += diagnostic.kind == frontend::Diagnostic::Kind::Error;
  });
  if (!module)
    fmt::print(stderr, "{} error{}\n", errors, errors == 1 ? "" : "s");
  else if (!options.depfile.empty())
    writeDepfile(options.depfile, target, inputs);
  return module;
}

std::string realFolderOf(const std::string &file) {
  return std::filesystem::weakly_canonical(std::filesystem::absolute(file).parent_path());
}

} // namespace ktrc::tool
