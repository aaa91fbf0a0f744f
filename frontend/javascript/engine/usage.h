// What a step's scripts mention, which decides what the engine must give them.
#pragma once

#include "frontend/javascript/script.h"

#include <set>

namespace ktrc::frontend::js {

class Usage {
public:
  explicit Usage(const ScriptStep &script);

  /// As a variable or a member. Code that is hidden may mention anything.
  bool mentions(const std::string &name) const { return hidesCode || words.contains(name); }
  /// The same for only the code that is in sight.
  bool shows(const std::string &name) const { return words.contains(name); }
  bool isVariable(const std::string &name) const { return defined.contains(name); }
  /// Whether the scripts could tell this variable's wrapper object from the primitive within, which is
  /// quicker.
  bool seesWrapper(const std::string &name) const { return hidesCode || exposed.contains(name); }
  /// Whether `row` is used for anything but reading its items.
  bool changesRow() const { return hidesCode || passesRow; }

  /// Some code is out of sight, as with `eval` or LoadScriptFile.
  bool hidesCode = false;

private:
  void visit(const Node &node, const Node &parent, const Node &grandparent);

  std::set<std::string> words;
  std::set<std::string> exposed;
  /// By a field, `var`, a function, a parameter or an assignment.
  std::set<std::string> defined;
  /// Pairs of a global function and a variable that is passed to it.
  std::set<std::pair<std::string, std::string>> passed;
  bool passesRow = false;
};

/// Reports each Java class or method that ktrc lacks, where the text shows which it is.
void checkJavaUses(const Script &script, const Usage &usage);

/// The name that a chain of members starts from, if any.
const Node *rootOf(const Node &node);
/// Whether the parent stores into this child.
bool isTarget(const Node &node, const Node &parent);

} // namespace ktrc::frontend::js
