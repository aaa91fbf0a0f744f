// The JVM's classes as JavaTypes.
#pragma once

#include "runtime/java/foreign.h"
#include "runtime/jvm/machine.h"

namespace ktrc::jvm {

java::ForeignClasses &reflectedClasses(bool includeJdk);

/// The type under which scripts see values of the class. Text, numbers, dates, collections and arrays of
/// those have the table's types, and are copied as they cross. Any other object stays in the JVM.
const java::JavaType &typeOf(jclass type);
/// The same for the nearest superclass that scripts may use.
const java::JavaType &typeOfObject(jobject object);
jclass classOf(const java::JavaType &type);
/// Whether values of the type stay in the JVM.
bool isRemote(const java::JavaType &type);

/// How to reach a member over JNI.
struct Callee {
  const java::Member *member;
  jclass owner;
  jmethodID method = nullptr;
  jfieldID field = nullptr;
};

/// Takes the key that the member's recipe passes to `jvm.call`.
const Callee &findCallee(std::string_view key);

} // namespace ktrc::jvm
