// What writes text to a file. A StringWriter is no such object but a struct that holds a Builder.
#pragma once

#include "runtime/script/object.h"

namespace ktrc::java {

class FileSink : public ScriptObject {
public:
  virtual void write(Context &context, Str text) = 0;
  virtual void flush(bool closes) = 0;
};

} // namespace ktrc::java
