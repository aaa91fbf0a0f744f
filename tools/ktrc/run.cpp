#include "codegen/interpreter/interpreter.h"
#include "runtime/launch/launch.h"
#include "tools/ktrc/commands.h"
#include "tools/ktrc/load.h"

namespace ktrc::tool {

int interpret(const ir::Module &module, std::span<const char *const> commandLine) {
  Program program = codegen::interpret(module);
  return launch(program, commandLine);
}

int interpret(const Options &options, ir::Module &module) {
  module.settings.set("projectFolder", realFolderOf(options.input));
  std::vector<const char *> commandLine = {"ktrc run"};
  for (const std::string &argument : options.runArguments)
    commandLine.push_back(argument.c_str());
  return interpret(module, commandLine);
}

int run(const Options &options) {
  std::optional<ir::Module> module = loadModule(options);
  return module ? interpret(options, *module) : 1;
}

} // namespace ktrc::tool
