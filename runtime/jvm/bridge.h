// The bridge to a Java runtime, for the user's own jars and the JDK classes that ktrc lacks.
//
// Reflection turns such a class into a row of the table of Java classes, whose members are calls over JNI. So
// JavaScript and Java use it like any other class. The JVM starts when a script first names a class that the
// table lacks.
#pragma once

#include "runtime/base/attr.h"

namespace ktrc::jvm {

struct Access {
  std::vector<std::string> jars;
  /// Whether scripts may also name classes of the JDK.
  bool includesJdk = false;
};

void enable(Access access);

/// The same with the content of the jars, for an executable to carry as its `java` setting.
Attr embed(const Access &access);
/// What such an executable must link.
std::vector<std::string> requiredSymbols();

} // namespace ktrc::jvm

/// Takes what `embed` gave. The launcher calls this if it is linked.
extern "C" [[gnu::weak]] void ktrc_jvm_enable_embedded(const ktrc::Attr &embedded);
