// All the jobs and transformations of one executable.
#pragma once

#include "ir/dataflow.h"

namespace ktrc::ir {

/// A node of a job's control-flow graph: a call of the runtime's entry `kind`, such as "files.move".
struct Entry {
  std::string name;
  std::string kind;
  Attr settings;
};

struct Hop {
  enum class When : uint8_t { Always, Success, Failure };

  uint32_t from;
  uint32_t to;
  When when;
};

struct Job {
  /// The first is the start.
  std::vector<Entry> entries;
  std::vector<Hop> hops;
};

struct Document {
  bool isJob = false;
  std::string name;
  /// For the runtime: `path`, `parameters`, and so on.
  Attr settings;
  Transformation transformation;
  Job job;
};

struct Module {
  /// For the runtime. `links` lists further symbols that the executable must hold.
  Attr settings;
  /// The first is the one to start. Entries and operators name the others by index.
  std::vector<Document> documents;
};

} // namespace ktrc::ir
