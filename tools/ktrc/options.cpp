#include "tools/ktrc/options.h"

#include <CLI/CLI.hpp>

namespace ktrc::tool {

/// The options of every command that reads a project.
static void addSourceOptions(CLI::App &app, Options &options) {
  if (options.command == Command::Check)
    app.add_option("paths", options.paths, "Jobs, transformations, or folders that hold them")
        ->required()
        ->check(CLI::ExistingPath);
  else
    app.add_option("file", options.input,
                   "A job (.kjb), a transformation (.ktr), a StreamSets pipeline (.json) or IR text (.kir)")
        ->required();
  app.add_option("--classpath", options.classPath,
                 "A jar, or a folder of jars, whose classes scripts may use; needs Java")
      ->allow_extra_args(false);
  app.add_flag("--jvm", options.jvm, "Let scripts use the JDK classes that ktrc lacks; needs Java");
  app.add_flag("!--no-passes", options.optimize, "Leave the IR as the front end made it");
  auto addRepeated = [&](const char *name, std::vector<std::string> &values, const char *form,
                         const char *help) {
    app.add_option(name, values, help)->type_name(form)->allow_extra_args(false);
  };
  addRepeated("-D,--define", options.definitions, "NAME=VALUE",
              "A variable's value in the names of children");
  addRepeated("--map-path", options.pathMappings, "PREFIX=FOLDER",
              "Find children whose paths start with the prefix in the folder");
  addRepeated("--allow-read", options.readableFolders, "FOLDER",
              "Let a pipeline's scripts load libraries from this tree");
  addRepeated("--include", options.includes, "GLOB", "Compile in these files too");
  app.add_option("--repository", options.repository, "The folder of a file repository")
      ->check(CLI::ExistingDirectory);
  app.add_flag("--allow-missing", options.allowsMissing, "Leave children that cannot be found to the run");
  app.add_option("--schemas", options.schemas,
                 "What a run wrote with --record-schemas, so that queries get native code")
      ->check(CLI::ExistingFile);
  using frontend::ScriptTier;
  app.add_option_function<std::string>(
         "--script-tier",
         [&](const std::string &tier) {
           options.scriptTier = tier == "native" ? ScriptTier::Native : ScriptTier::Engine;
         },
         "Run all JavaScript on this tier, or fail")
      ->check(CLI::IsMember({"native", "engine"}));
}

static void addCompileOptions(CLI::App &app, Options &options) {
  app.description("Compiles a Kettle job or transformation into a standalone executable.");
  app.footer("Other commands, each with its own --help:\n  ktrc run FILE [ARGUMENT...]    Run at once, on "
             "the interpreter\n  ktrc explain FILE              Show the stages, and how each script runs\n  "
             "ktrc check PATH...             Tell which files are ready, and what blocks the rest\n  "
             "ktrc graph FILE -o FILE.svg    Draw the steps, and mark those that fuse\n  "
             "ktrc pan|kitchen OPTION...     What pan.sh and kitchen.sh call");
  app.set_version_flag("--version", "ktrc " KTRC_VERSION);
  app.add_option("-o,--output", options.output,
                 "Where to write; by default the file's name without its extension");
  static const std::map<std::string, Emit> kinds = {
      {"exe", Emit::Executable}, {"ir", Emit::Ir}, {"llvm", Emit::Llvm}, {"obj", Emit::Object}};
  app.add_option_function<std::string>(
         "--emit", [&](const std::string &kind) { options.emit = kinds.at(kind); },
         "What to write; ir and llvm go to standard output unless -o is given")
      ->check(CLI::IsMember(kinds));
  app.add_option_function<std::string>(
         "--backend", [&](const std::string &backend) { options.interpret = backend == "interpreter"; },
         "Whether the executable holds native code, as by default, or interprets its IR")
      ->check(CLI::IsMember({"llvm", "interpreter"}));
  app.add_option("--depfile", options.depfile, "Write the list of files read, for Make or Ninja");
  app.add_option("--bundle", options.bundle,
                 "Write a folder that holds the executable and the shared libraries it needs")
      ->excludes("--emit");
  app.add_flag("-g,--keep-symbols", options.keepSymbols, "Keep function names, for profilers");
}

static void addRunOptions(CLI::App &app, Options &options) {
  app.description("Runs a job or transformation at once, on the interpreter.");
  app.add_option("arguments", options.runArguments, "What an executable takes, such as -param:NAME=VALUE");
  app.positionals_at_end();
}

static void addCheckOptions(CLI::App &app, Options &options) {
  app.description("Tells which files are ready to compile, and what blocks the rest. Runs nothing.");
  app.add_option("--format", options.format, "The form of the report")
      ->check(CLI::IsMember({"text", "json", "html"}));
}

std::optional<int> parseOptions(int argumentCount, const char *const *arguments, Options &options) {
  std::string word = argumentCount > 1 ? arguments[1] : "";
  options.command = word == "run"       ? Command::Run
                    : word == "explain" ? Command::Explain
                    : word == "check"   ? Command::Check
                    : word == "graph"   ? Command::Graph
                                        : Command::Compile;
  int skipped = options.command == Command::Compile ? 0 : 1;
  CLI::App app("", skipped ? "ktrc " + word : "ktrc");
  addSourceOptions(app, options);
  if (options.command == Command::Explain)
    app.description("Shows the stages of each transformation, and how each script runs and why.");
  else if (options.command == Command::Check)
    addCheckOptions(app, options);
  else if (options.command == Command::Graph)
    app.description("Draws a job or transformation as SVG, and marks the steps that fuse.")
        ->add_option("-o,--output", options.output, "Where to write; by default, to standard output");
  else
    (options.command == Command::Run ? addRunOptions : addCompileOptions)(app, options);
  try {
    app.parse(argumentCount - skipped, arguments + skipped);
  } catch (const CLI::ParseError &error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return std::nullopt;
}

} // namespace ktrc::tool
