#pragma once

#include <cstdint>

namespace ktrc::frontend {

/// Where JavaScript runs. `Best` is native code for each script that allows it.
enum class ScriptTier : uint8_t { Best, Native, Engine };

} // namespace ktrc::frontend
