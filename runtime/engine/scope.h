// One run of a job or transformation, as its steps, entries and children see it.
#pragma once

#include "runtime/base/log.h"
#include "runtime/base/variables.h"

#include <vector>

namespace ktrc {

class Program;

struct Scope {
  Program *program = nullptr;
  /// The run that started this one, if any.
  Scope *parent = nullptr;
  std::string name;
  Variables variables;
  Log log;
  /// The positional arguments.
  std::vector<std::string> arguments;

  /// Records a file that a step read or wrote. Call it only from ordered code.
  void addResultFile(const std::string &path);
};

} // namespace ktrc
