// The first half of every command: from files to optimised IR.
#pragma once

#include "frontend/source/diagnostics.h"
#include "ir/module.h"
#include "tools/ktrc/options.h"

#include <map>
#include <set>

namespace ktrc::frontend {
struct ProjectOptions;
}

namespace ktrc::tool {

/// The bytes of the files that a module was made from, by absolute path.
using InputFiles = std::map<std::string, std::string>;

/// Adds the files that the options were read from to `settingsFiles`.
frontend::ProjectOptions projectOptions(const Options &options, std::set<std::string> &settingsFiles);
/// Verifies, optimises and schedules what the front end made.
void prepareModule(const Options &options, ir::Module &module);

/// Gives nothing if a diagnostic is an error. Each is shown by `report`.
std::optional<ir::Module> loadModule(const Options &options, InputFiles &inputs,
                                     FunctionRef<void(const frontend::Diagnostic &)> report);
/// Prints the diagnostics, and writes the depfile if one is asked for. `target` is its left side.
std::optional<ir::Module> loadModule(const Options &options, const std::string &target = {});

/// The absolute folder of a file, with links resolved.
std::string realFolderOf(const std::string &file);

} // namespace ktrc::tool
