#pragma once

#include "ir/module.h"

namespace ktrc::ir {

/// Reads what `print` writes; `//` starts a comment, and values and streams may have any names.
/// Throws an Error whose message starts with the line number.
Module parse(std::string_view text);

} // namespace ktrc::ir
