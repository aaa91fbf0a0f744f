#pragma once

#include "runtime/encoding/encoding.h"

namespace ktrc::java {

/// What `java.charset` gives.
struct Charset {
  Encoding encoding;
  bool extendsAscii = encoding.extendsAscii();
};

/// Throws an UnsupportedEncodingException. An empty name means the run's default.
Encoding encodingNamed(Str name);

} // namespace ktrc::java
