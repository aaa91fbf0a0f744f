// The compiler's command line.
#pragma once

#include "frontend/script_tier.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ktrc::tool {

enum class Command : uint8_t { Compile, Run, Explain, Check, Graph, Preview, Compare };
enum class Emit : uint8_t { Executable, Ir, Llvm, Object };

struct Options {
  Command command = Command::Compile;
  std::string input;
  frontend::ScriptTier scriptTier = frontend::ScriptTier::Best;
  std::vector<std::string> classPath;
  bool jvm = false;
  /// The folders that a pipeline's scripts may load libraries from.
  std::vector<std::string> readableFolders;
  bool optimize = true;

  /// These help to find children.
  std::vector<std::string> definitions;
  std::vector<std::pair<std::string, std::string>> likelyValues;
  std::vector<std::string> pathMappings;
  std::string repository;
  std::vector<std::string> includes;
  bool allowsMissing = false;
  std::string schemas;

  std::string output;
  std::string bundle;
  std::string depfile;
  Emit emit = Emit::Executable;
  bool interpret = false;
  bool keepSymbols = false;

  /// The files and folders that `ktrc check` looks at, and the form of its report.
  std::vector<std::string> paths;
  std::string format = "text";

  /// The file of statistics that `ktrc graph` shows.
  std::string statistics;

  std::string previewStep;
  size_t previewRows = 20;

  /// For `ktrc compare`.
  std::string kettleFolder;
  std::string projectFolder;
  bool allowsOutside = false;

  /// What `ktrc run` hands to the job or transformation.
  std::vector<std::string> runArguments;
};

/// Gives an exit code instead if the command line is wrong or has been answered, as --help is.
std::optional<int> parseOptions(int argumentCount, const char *const *arguments, Options &options);

} // namespace ktrc::tool
