// Kettle's "wildcards", which are regular expressions for a whole name.
#pragma once

#include "runtime/regex/regex.h"

namespace ktrc {

class Wildcard {
public:
  /// Selects what matches the first pattern but not the second. An empty pattern sets no condition.
  explicit Wildcard(std::string_view include, std::string_view exclude = {});

  bool selects(std::string_view name) const;

private:
  std::optional<Regex> included;
  std::optional<Regex> excluded;
};

} // namespace ktrc
