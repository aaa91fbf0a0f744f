#include "frontend/lowering/regexes.h"

#include "runtime/base/error.h"

namespace ktrc::frontend {

std::optional<size_t> checkRegex(const Setting &where, std::string_view pattern, uint32_t flags) {
  try {
    return Regex(pattern, flags).groupCount();
  } catch (const Error &error) {
    where.error("bad-regex", "cannot run, because " + error.message);
    return std::nullopt;
  }
}

ir::Ref compileRegex(StageBuilder &b, const Setting &where, ir::Ref pattern, uint32_t flags) {
  if (std::optional<Value> constant = b.constantValue(pattern))
    checkRegex(where, constant->text(), flags);
  return b.once([&] { return b.call("regex.compile", {pattern, b.integer(flags)}); });
}

} // namespace ktrc::frontend
