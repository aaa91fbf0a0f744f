// The syntax of the Formula step: OpenFormula expressions such as `IF([qty] > 1; "many"; "one")`.
#pragma once

#include "frontend/source/setting.h"

#include <optional>

namespace ktrc::frontend::formula {

struct Expression {
  enum class Kind : uint8_t { Number, Text, Field, Call };

  Kind kind;
  /// A literal's text, a field's name, a function's name in lower case, or an operator's symbol.
  std::string text;
  Location location;
  std::vector<Expression> arguments;
};

/// Reports the first fault, at its place within the setting's text.
std::optional<Expression> parse(const Setting &source);

} // namespace ktrc::frontend::formula
