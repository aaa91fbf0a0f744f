// What a job entry or a transformation hands to whatever runs next.
#pragma once

#include "runtime/engine/counters.h"

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace ktrc {

class RowBlock;

/// Consecutive rows of a block, which row_block.h defines.
struct RowSpan {
  std::shared_ptr<const RowBlock> block;
  size_t first = 0;
  size_t count = 0;
};

/// Copies share the rows themselves. No span is empty.
using ResultRows = std::vector<RowSpan>;

struct ResultFile {
  /// GENERAL, LOG, ERRORLINE, ERROR or WARNING.
  std::string type = "GENERAL";
  /// The job or transformation, and its entry or step.
  std::string parentOrigin;
  std::string origin;
  std::string comment;
  /// In milliseconds since 1970.
  int64_t timestamp = 0;
};

/// By local path. The files need not exist.
using ResultFiles = std::map<std::string, ResultFile>;

struct Result {
  /// Takes over the other's files, and adds its errors and counters.
  void absorb(Result &other);

  /// Chooses between success and failure hops. It may be false without an error.
  bool succeeded = true;
  bool stopped = false;
  int64_t errors = 0;
  /// Of a shell command.
  int64_t exitStatus = 0;
  Counters lines;
  ResultRows rows;
  ResultFiles files;
};

} // namespace ktrc
