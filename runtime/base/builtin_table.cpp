#include "runtime/base/builtin_table.h"

#include "runtime/base/registry.h"

#include <algorithm>
#include <string>
#include <unordered_map>

namespace ktrc {

KTRC_DEFINE_TABLE(allBuiltins, ktrc_builtins, Builtin)

const Builtin *findBuiltin(std::string_view name) {
  static const auto byName = [] {
    std::unordered_map<std::string_view, const Builtin *> map;
    for (const Builtin &builtin : allBuiltins())
      map.emplace(builtin.name, &builtin);
    return map;
  }();
  std::string symbol(name);
  std::ranges::replace(symbol, '.', '_');
  auto found = byName.find(symbol);
  return found == byName.end() ? nullptr : found->second;
}

} // namespace ktrc
