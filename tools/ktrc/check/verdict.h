// What `ktrc check` finds out about one file, by doing all that the compiler does short of generating code.
#pragma once

#include "runtime/base/attr.h"
#include "tools/ktrc/options.h"

namespace ktrc::frontend {
struct ProjectOptions;
}

namespace ktrc::tool {

/// Who can remove a blocker: ktrc's authors, the file's, or whoever compiles it.
enum class Cause : uint8_t { Gap, Fault, Configuration };

struct Finding {
  Cause cause = Cause::Gap;
  std::string id;
  /// The same for all findings that one change would remove, such as "step type `LDAPInput`".
  std::string topic;
  /// "file:line:column", which may lie in a child.
  std::string place;
  std::string message;
  /// The compiler's notes, such as the flag that would find a child.
  std::string advice;
  /// The name of the step or entry, if there is one.
  std::string subject;
};

struct Verdict {
  std::string path;
  bool isJob = false;
  std::vector<Finding> blockers;
  std::vector<Finding> warnings;
  /// Why the file, or a transformation that it calls, is late-bound.
  std::vector<std::string> lateBinding;

  bool isReady() const { return blockers.empty(); }
  std::string_view label() const {
    return !isReady() ? "blocked" : lateBinding.empty() ? "ready" : "ready/late";
  }
  /// The form that `--format=json` prints, and that workers hand back.
  Attr describe() const;
  static Verdict read(const Attr &description);
};

std::string_view causeName(Cause cause);
Verdict judge(const std::string &path, const Options &options, const frontend::ProjectOptions &project);
/// For a file that the compiler itself failed on.
Verdict internalFailure(const std::string &path, std::string message);

} // namespace ktrc::tool
