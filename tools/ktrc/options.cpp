#include "tools/ktrc/options.h"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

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
  app.add_option("arguments", options.runArguments, "What an executable takes, such as -param:NAME=VALUE");
  app.positionals_at_end();
}

static void addCheckOptions(CLI::App &app, Options &options) {
  app.add_option("--format", options.format, "The form of the report")
      ->check(CLI::IsMember({"text", "json", "html"}));
}

static void addGraphOptions(CLI::App &app, Options &options) {
  app.add_option("-o,--output", options.output, "Where to write; by default, to standard output");
  app.add_option("--stats-json", options.statistics, "What a run wrote, to show each step's rows and time")
      ->check(CLI::ExistingFile);
}

static void passOnOtherWords(CLI::App &app, Options &options) {
  app.footer("Other words, such as -param:NAME=VALUE, go to the run.");
  app.allow_extras()->callback([&] { options.runArguments = app.remaining(); });
}

static void addPreviewOptions(CLI::App &app, Options &options) {
  app.add_option("--step", options.previewStep, "The step whose rows to show")->required();
  app.add_option("--rows", options.previewRows, "How many")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  passOnOtherWords(app, options);
}

static void addCompareOptions(CLI::App &app, Options &options) {
  app.add_option("--kettle", options.kettleFolder, "The folder of Kettle's pan.sh and kitchen.sh")
      ->required()
      ->check(CLI::ExistingDirectory);
  app.add_option("--project", options.projectFolder, "The folder to copy; by default, the file's")
      ->check(CLI::ExistingDirectory);
  app.add_flag("--allow-outside", options.allowsOutside, "Let both runs write elsewhere, and reach servers");
  passOnOtherWords(app, options);
}

namespace {

struct CommandForm {
  Command command;
  std::string_view word;
  const char *description;
  void (*addOptions)(CLI::App &, Options &);
};

constexpr CommandForm forms[] = {
    {Command::Compile, "", "Compiles a Kettle job or transformation into a standalone executable",
     addCompileOptions},
    {Command::Run, "run", "Runs a job or transformation at once, on the interpreter", addRunOptions},
    {Command::Explain, "explain", "Shows the stages, and how each script runs and why",
     [](CLI::App &, Options &) {}},
    {Command::Check, "check", "Tells which files are ready, and what blocks the rest; runs nothing",
     addCheckOptions},
    {Command::Graph, "graph", "Draws a file as SVG, and marks the steps that fuse", addGraphOptions},
    {Command::Preview, "preview", "Prints the first rows of a step, and changes nothing", addPreviewOptions},
    {Command::Compare, "compare", "Runs copies of a project under Kettle and ktrc, and shows what differs",
     addCompareOptions},
};

} // namespace

static std::string describeCommands() {
  std::string text = "Other commands, each with its own --help:\n";
  for (const CommandForm &form : forms)
    if (!form.word.empty())
      text += fmt::format("  ktrc {:<13}{}\n", form.word, form.description);
  return text + "\nAlso:\n  ktrc steps        Lists the supported steps and job entries\n"
                "  ktrc pan|kitchen  Is what pan.sh and kitchen.sh call";
}

std::optional<int> parseOptions(int argumentCount, const char *const *arguments, Options &options) {
  const CommandForm *form =
      std::ranges::find(forms, argumentCount > 1 ? arguments[1] : "", &CommandForm::word);
  if (form == std::end(forms))
    form = forms;
  options.command = form->command;
  int skipped = form->word.empty() ? 0 : 1;
  CLI::App app(form->description, skipped ? fmt::format("ktrc {}", form->word) : "ktrc");
  if (!skipped)
    app.footer(describeCommands());
  addSourceOptions(app, options);
  form->addOptions(app, options);
  try {
    app.parse(argumentCount - skipped, arguments + skipped);
  } catch (const CLI::ParseError &error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return std::nullopt;
}

} // namespace ktrc::tool
