// The compiler's commands. Each returns the exit code, or throws.
#pragma once

#include "codegen/link/executable.h"
#include "tools/ktrc/options.h"

namespace ktrc::tool {

int compile(const Options &options);
int run(const Options &options);
int check(const Options &options);
int graph(const Options &options);
int explain(const Options &options);
int preview(const Options &options);
int compare(const Options &options);
int listSteps();
/// Takes Pan's or Kitchen's arguments.
int dropIn(bool isKitchen, std::span<const char *const> words);

/// Writes to the file that -o names, or else to standard output.
void writeOutput(const Options &options, std::string_view bytes);
codegen::BuildOptions buildOptions(const Options &options);
/// Runs the module in this process. `commandLine` starts with a name for the program.
int interpret(const ir::Module &module, std::span<const char *const> commandLine);
/// The same for a module that the options have just loaded, with their arguments for the run.
int interpret(const Options &options, ir::Module &module);

} // namespace ktrc::tool
