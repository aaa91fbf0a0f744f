// One run of a job or transformation, as its steps, entries and children see it.
#pragma once

#include "runtime/base/log.h"
#include "runtime/base/variables.h"
#include "runtime/engine/result.h"

#include <atomic>

namespace ktrc {

class Program;
struct Document;

/// How far up the chain of callers a variable is set. It is set in every run on the way.
enum class Reach : uint8_t { Current, ParentJob, GrandParentJob, RootJob, Process };

struct Assignment {
  std::string name;
  std::string value;
};

struct Scope {
  Program *program = nullptr;
  const Document *document = nullptr;
  /// The run that started this one, if any.
  Scope *parent = nullptr;
  std::string name;
  /// A job's parallel branches share these, so entries go through `snapshot` and `setVariable`.
  Variables variables;
  Log log;
  /// The positional arguments.
  std::vector<std::string> arguments;
  /// The declared parameters, with the values that the run started with.
  std::vector<Assignment> parameters;
  /// What the caller handed over. Null in a run that has no caller.
  const Result *previous = nullptr;
  /// The rows and files that a transformation hands back.
  Result result;
  /// Whether `result.rows` replaces the caller's rows even if it is empty.
  bool madeRows = false;
  /// Set to end this run and its children early.
  std::atomic<bool> stopped = false;

  /// Whether this run, one of its callers or the process has been told to stop.
  bool isStopped() const;

  /// Records a file that a step read or wrote, by its local path. Call it only from ordered code.
  void addResultFile(const std::string &path, std::string_view origin = {}, std::string_view comment = {},
                     std::string_view type = "GENERAL");

  Variables snapshot() const;
  /// No value unsets the variable. Returns false if there is no job that far up.
  bool setVariable(Reach reach, std::string_view variable, std::optional<std::string_view> value);
};

/// The process's properties, with what has been set there while running.
Variables processVariables();

} // namespace ktrc
