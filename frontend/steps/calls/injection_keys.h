// Where in a step's XML each of Kettle's injection keys goes.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace ktrc::frontend {

struct InjectionKey {
  enum class Kind : uint8_t { Text, Flag, WholeNumber };

  /// The path of the repeated element, of which each source row sets one. Empty for a single setting.
  std::string_view list;
  /// The setting's path within that element, or within the step. Empty for the repeated element itself.
  std::string_view tag;
  Kind kind;
  /// Whether injected items replace the template's, rather than editing them.
  bool replacesList;
};

std::optional<InjectionKey> findInjectionKey(std::string_view stepKind, std::string_view key);
std::vector<std::string> injectionKeysOf(std::string_view stepKind);

} // namespace ktrc::frontend
