// Writes injected values into the XML of a template.
#pragma once

#include "frontend/steps/calls/injection_keys.h"

namespace ktrc::frontend {

struct Injection {
  /// Its exact name in the template.
  std::string step;
  InjectionKey key;
  /// One for each source row. A constant has one, which goes to every item of a list.
  std::vector<std::string> values;
  bool isConstant = false;
};

/// Takes and gives a well-formed transformation in UTF-8. Throws for a value that does not suit its key.
std::string inject(std::string_view document, std::vector<Injection> injections);

} // namespace ktrc::frontend
