// The compiler's command line.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace ktrc::tool {

enum class Emit : uint8_t { Executable, Ir, Llvm, Object };

struct Options {
  std::string input;
  std::string output;
  Emit emit = Emit::Executable;
  bool optimize = true;
  bool keepSymbols = false;
};

/// Gives an exit code instead if the command line is wrong or has been answered, as --help is.
std::optional<int> parseOptions(int argumentCount, const char *const *arguments, Options &options);

} // namespace ktrc::tool
