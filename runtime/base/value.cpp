#include "runtime/base/value.h"

#include <array>

namespace ktrc {

static constexpr std::array<std::string_view, 13> typeNames = {
    "void",   "boolean", "integer", "number",  "bignumber", "date", "timestamp",
    "string", "binary",  "object",  "builder", "settings",  "any"};

std::string_view typeName(Type type) { return typeNames[static_cast<size_t>(type)]; }

std::optional<Type> typeNamed(std::string_view name) {
  for (size_t i = 0; i < typeNames.size(); ++i)
    if (typeNames[i] == name)
      return static_cast<Type>(i);
  return std::nullopt;
}

} // namespace ktrc
