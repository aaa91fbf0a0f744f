// What the XSLT step and job entry both read.
#pragma once

#include "frontend/project.h"

namespace ktrc::frontend {

/// Gives the settings of the runtime's `xml::Xslt`, and has the executable link its library.
Attr readXsltOptions(Project &project, const Setting &element, const Setting &factory);

} // namespace ktrc::frontend
