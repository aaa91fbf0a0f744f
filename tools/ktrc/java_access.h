// --classpath and --jvm.
#pragma once

#include "ir/module.h"
#include "tools/ktrc/options.h"

namespace ktrc::tool {

/// The absolute paths of the jars that --classpath names.
std::vector<std::string> jarsOf(const Options &options);
/// Lets scripts use the classes that the options name, while compiling and in `ktrc run`.
void enableJava(const Options &options);
/// Does the same for an executable, which then carries the jars and needs a Java runtime. Says so.
void embedJava(const Options &options, ir::Module &module);

} // namespace ktrc::tool
