// Carries values between scripts and the JVM.
#pragma once

#include "runtime/java/invoke.h"
#include "runtime/jvm/machine.h"
#include "runtime/script/object.h"

namespace ktrc::jvm {

/// The JVM's object that this one stands for, or null if it is one of ours.
jobject remoteOf(const ScriptObject &object);

/// Gives a local reference. Arrays and collections are copied.
jvalue toJava(Context &context, java::TypedValue value);
Value fromJava(Context &context, jvalue value, const java::JavaType &type);
/// Gives an array or collection the content that its copy has now, since the callee may have changed it.
void copyBack(Context &context, java::TypedValue original, jobject copy);

/// The type's letter in a JNI signature: `I` for int, `L` for any object.
char jniLetter(const java::JavaType &type);

} // namespace ktrc::jvm

/// Runs `action(Name, member)` with JNI's name of the type and its member of `jvalue`: `action(Int, i)`.
#define KTRC_FOR_JNI_TYPE(type, action)                                                                      \
  switch (::ktrc::jvm::jniLetter(type)) {                                                                    \
  case 'Z':                                                                                                  \
    action(Boolean, z);                                                                                      \
    break;                                                                                                   \
  case 'B':                                                                                                  \
    action(Byte, b);                                                                                         \
    break;                                                                                                   \
  case 'C':                                                                                                  \
    action(Char, c);                                                                                         \
    break;                                                                                                   \
  case 'S':                                                                                                  \
    action(Short, s);                                                                                        \
    break;                                                                                                   \
  case 'I':                                                                                                  \
    action(Int, i);                                                                                          \
    break;                                                                                                   \
  case 'J':                                                                                                  \
    action(Long, j);                                                                                         \
    break;                                                                                                   \
  case 'F':                                                                                                  \
    action(Float, f);                                                                                        \
    break;                                                                                                   \
  case 'D':                                                                                                  \
    action(Double, d);                                                                                       \
    break;                                                                                                   \
  default:                                                                                                   \
    action(Object, l);                                                                                       \
  }
