// The JVM itself: finding and starting it, and the few JNI idioms that the bridge needs.
#pragma once

#include "runtime/base/arena.h"

#include <jni.h>

#include <string>
#include <vector>

namespace ktrc::jvm {

/// Call it before the JVM is first used.
void setClassPath(std::vector<std::string> jars);

/// This thread's access to the JVM, which it starts if need be.
JNIEnv &jni();

/// Frees the local references made during its life.
struct LocalFrame {
  LocalFrame();
  LocalFrame(const LocalFrame &) = delete;
  ~LocalFrame();
};

/// Turns a pending Java exception into an Error.
void checkException();

/// A lasting reference to a class named as in `java/lang/String`.
jclass classNamed(const char *name);

/// A method of the JDK that takes and gives objects, or a constructor, named `<init>`. Keep it in a static.
class Method {
public:
  Method(const char *owner, const char *name, const char *signature, bool isStatic = false);

  /// The receiver of an instance method comes first.
  template <class... Arguments>
  jobject operator()(Arguments... arguments) const {
    jvalue values[] = {wrap(arguments)..., {}};
    return call(values);
  }

  jclass owner;
  jmethodID id;

private:
  static jvalue wrap(jobject object) { return {.l = object}; }
  static jvalue wrap(jvalue value) { return value; }
  jobject call(const jvalue *values) const;

  bool isStatic;
  bool isConstructor;
  bool givesObject;
};

jstring toJavaString(Str text);
Str fromJavaString(Arena &arena, jobject text);
/// The object's `toString()`.
std::string describe(jobject object);
/// As in source code: `java.util.Map.Entry`, `int[]`.
std::string nameOf(jclass type);

} // namespace ktrc::jvm
