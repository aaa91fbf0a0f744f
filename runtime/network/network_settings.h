// The settings of a step or entry that talks to a server, as a run sees them.
#pragma once

#include "runtime/base/attr.h"
#include "runtime/base/variables.h"

namespace ktrc {

struct NetworkSettings {
  const Attr &operator[](std::string_view key) const { return tree[key]; }
  /// With its variables replaced.
  std::string text(std::string_view key) const { return variables.expand(tree[key].text()); }
  std::string password(std::string_view key) const;
  /// Empty text, zero and less give the fallback. Throws for text that is no whole number.
  int64_t positive(std::string_view key, int64_t fallback) const;

  /// The milliseconds to wait for a connection, and for a server that has fallen silent.
  int64_t connectTimeout() const;
  int64_t silenceTimeout() const;
  /// The PEM file of the authorities to trust. Empty for the system's.
  std::string authoritiesFile() const;

  const Attr &tree;
  const Variables &variables;
};

} // namespace ktrc
