#pragma once

#include "runtime/encoding/encoding.h"

namespace ktrc::java {

/// Throws an UnsupportedEncodingException. An empty name means the run's default.
Encoding encodingNamed(Str name);

} // namespace ktrc::java
