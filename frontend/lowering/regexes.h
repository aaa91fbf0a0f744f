// Settings that hold a Java regular expression.
#pragma once

#include "frontend/lowering/stage_builder.h"
#include "runtime/regex/regex.h"

namespace ktrc::frontend {

/// The pattern's number of groups. If it is not valid, that is reported at the setting.
std::optional<size_t> checkRegex(const Setting &where, std::string_view pattern, uint32_t flags = 0);
/// Compiles the pattern when the step initialises. A constant one is also checked now.
ir::Ref compileRegex(StageBuilder &b, const Setting &where, ir::Ref pattern, uint32_t flags = 0);

} // namespace ktrc::frontend
