// Reads a job or transformation, and all that it calls, into one module.
#pragma once

#include "frontend/lowering/field.h"
#include "frontend/script_tier.h"
#include "ir/module.h"

#include <deque>

namespace ktrc::frontend {

/// A choice of the compiler's that `ktrc explain` shows, such as a script's tier.
struct Remark {
  /// A step or job entry.
  std::string subject;
  Location location;
  /// It continues the subject: "runs as native code".
  std::string text;
};

class Project {
public:
  explicit Project(Diagnostics &diagnostics) : diagnostics(diagnostics) {}

  /// Lowers the file, unless that has been done, and gives its index in the module. The first file loaded is
  /// the one to start, and its folder is the project folder. A failure is reported at `reference`.
  std::optional<uint32_t> load(const std::string &path, Location reference = {});

  void remark(std::string subject, Location location, std::string text) {
    remarks.push_back({std::move(subject), location, std::move(text)});
  }

  ScriptTier scriptTier = ScriptTier::Best;
  std::vector<Remark> remarks;
  Diagnostics &diagnostics;
  ir::Module module;
  /// The layouts of the result rows that the transformations lowered so far make.
  std::vector<Layout> resultLayouts;

private:
  std::string folder;
  /// By document.
  std::vector<std::string> paths;
  /// Diagnostics point into these.
  std::deque<XmlDocument> sources;
};

} // namespace ktrc::frontend
