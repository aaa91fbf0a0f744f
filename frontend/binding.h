// What the front end may learn from a run, when it lowers a late-bound transformation for that run.
//
// Lowering must depend on the run through these calls alone. The binder records the questions and answers,
// and reuses the lowered code in any later run that answers the same.
#pragma once

#include "ir/module.h"
#include "runtime/base/variables.h"

#include <functional>

namespace ktrc {
struct Scope;
}

namespace ktrc::frontend {

/// Gets the transformation's run and the asking step's variables, and throws Error if there is no answer. It
/// is put to later runs too, so it must own all that it captures.
using Question = std::function<std::string(const Scope &scope, const Variables &variables)>;

class Binding {
public:
  virtual std::string ask(Question question) = 0;
  /// Executes a region of the transformation, and gives the rows, all text, that it left on each of these
  /// shelves. If the region fails, lowering ends here.
  virtual Attr execute(ir::Document region, std::vector<int64_t> shelves) = 0;

protected:
  ~Binding() = default;
};

} // namespace ktrc::frontend
