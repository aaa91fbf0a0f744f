// Fields as data, so that their descriptions can travel from one lowering to another, at run time.
#pragma once

#include "frontend/lowering/field.h"
#include "runtime/base/attr.h"

namespace ktrc::frontend {

/// For a field whose lazy conversion has been carried out. A length known only at run time is lost.
Attr describeField(FieldMeta meta);
Attr describeLayout(const Layout &layout);
Layout readLayout(const Attr &fields);

} // namespace ktrc::frontend
