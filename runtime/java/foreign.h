// Classes from outside the table. The bridge to a JVM (runtime/jvm) supplies them when the user asks for it.
#pragma once

#include "runtime/java/table.h"

namespace ktrc {
class ScriptObject;
}

namespace ktrc::java {

class ForeignClasses {
public:
  /// Null if there is no such class, or scripts may not name it.
  virtual const JavaType *find(std::string_view name) = 0;
  /// Members are read when they are first wanted, since following them all would load the whole JDK.
  virtual void defineMembers(const JavaType &type) = 0;
  virtual bool isInstance(const ScriptObject &object, std::string_view className) = 0;

protected:
  ~ForeignClasses() = default;
};

/// Set, if at all, before any script is compiled or run.
inline ForeignClasses *foreignClasses = nullptr;

/// As `findType`, but never a foreign class.
const JavaType *findOwnType(std::string_view name);

} // namespace ktrc::java
