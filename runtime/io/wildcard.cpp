#include "runtime/io/wildcard.h"

#include "runtime/base/error.h"

namespace ktrc {

static void compile(std::optional<Regex> &regex, std::string_view pattern) {
  try {
    if (!pattern.empty())
      regex.emplace(pattern);
  } catch (const Error &error) {
    fail("a wildcard is a regular expression, such as .*\\.csv: {}", error.message);
  }
}

Wildcard::Wildcard(std::string_view include, std::string_view exclude) {
  compile(included, include);
  compile(excluded, exclude);
}

bool Wildcard::selects(std::string_view name) const {
  std::string padded(name);
  padded.reserve(name.size() + overread);
  return (!included || included->matchWhole(padded)) && !(excluded && excluded->matchWhole(padded));
}

} // namespace ktrc
