// XML attributes, which a few plug-in steps use where Kettle's own have elements.
#pragma once

#include "frontend/source/setting.h"

namespace ktrc::frontend {

/// For an element that holds no text. Empty if it lacks the attribute.
std::string attributeOf(const Setting &element, const char *name);

} // namespace ktrc::frontend
