#include "runtime/jvm/machine.h"

#include "runtime/base/environment.h"
#include "runtime/base/error.h"
#include "runtime/base/shared_library.h"
#include "runtime/base/split.h"
#include "runtime/io/path.h"
#include "runtime/java/foreign.h"
#include "runtime/text/wtf8.h"

#include <algorithm>
#include <climits>
#include <cstdlib>

namespace ktrc::jvm {

static std::vector<std::string> classPath;

void setClassPath(std::vector<std::string> jars) { classPath = std::move(jars); }

/// Looks where Kettle's own scripts do.
static std::string findLibrary() {
  std::vector<std::string> homes;
  for (const char *variable : {"PENTAHO_JAVA_HOME", "JAVA_HOME"})
    if (const char *home = std::getenv(variable); home && *home)
      homes.emplace_back(home);
  const char *path = std::getenv("PATH");
  for (std::string_view folder : splitAtAny(path && homes.empty() ? path : "", ":"))
    if (char real[PATH_MAX]; realpath(joinPath(folder, "java").c_str(), real))
      homes.emplace_back(parentFolder(parentFolder(real)));
  for (const std::string &home : homes)
    for (std::string_view place : {"lib", "lib/amd64", "jre/lib/amd64"})
      if (std::string library = fmt::format("{}/{}/server/libjvm.so", home, place); pathExists(library))
        return library;
  throw Error("--classpath and --jvm need a Java runtime, and none was found; set JAVA_HOME",
              Severity::Fatal);
}

static JavaVM *start() {
  // -Xrs leaves the signals that stop a run to us. The JVM fences off the main thread's stack at -Xss.
  std::vector<std::string> words = {"-Djava.class.path=",
                                    "-Xrs",
                                    "-Xss8m",
                                    "-XX:+UseSerialGC",
                                    "-XX:-UsePerfData",
                                    "-Dfile.encoding=" + environment.defaultEncoding};
  // An empty class path would mean the working directory.
  words.front() += "/dev/null";
  for (const std::string &jar : classPath)
    words.front() += ":" + jar;
  environment.properties.forEach([&](const std::string &name, const std::string &value) {
    if (!name.starts_with("java.") && !name.starts_with("os."))
      words.push_back(fmt::format("-D{}={}", name, value));
  });
  std::vector<JavaVMOption> options;
  for (std::string &word : words)
    options.push_back({word.data()});
  JavaVMInitArgs arguments{JNI_VERSION_1_8, static_cast<jint>(options.size()), options.data()};

  static const std::string path = findLibrary();
  static SharedLibrary library(path.c_str());
  JavaVM *machine = nullptr;
  void *unused = nullptr;
  if (jint status = KTRC_SHARED(library, JNI_CreateJavaVM)(&machine, &unused, &arguments); status != JNI_OK)
    throw Error(fmt::format("the Java runtime {} does not start: error {}", path, status), Severity::Fatal);
  return machine;
}

JNIEnv &jni() {
  static JavaVM *const machine = start();
  thread_local struct Attachment {
    Attachment() { machine->AttachCurrentThreadAsDaemon(reinterpret_cast<void **>(&access), nullptr); }
    ~Attachment() { machine->DetachCurrentThread(); }
    JNIEnv *access = nullptr;
  } attachment;
  return *attachment.access;
}

LocalFrame::LocalFrame() { jni().PushLocalFrame(16); }
LocalFrame::~LocalFrame() { jni().PopLocalFrame(nullptr); }

void checkException() {
  JNIEnv &env = jni();
  if (!env.ExceptionCheck())
    return;
  jthrowable thrown = env.ExceptionOccurred();
  env.ExceptionClear();
  static const Method getMessage("java/lang/Throwable", "getMessage", "()Ljava/lang/String;");
  static const Method getCause("java/lang/Throwable", "getCause", "()Ljava/lang/Throwable;");
  jclass type = env.GetObjectClass(thrown);
  jobject message = getMessage(thrown), cause = getCause(thrown);
  Error error(describe(message ? message : cause ? cause : thrown));
  // Scripts know it by the nearest class that they can name.
  while (!java::findType(nameOf(type)))
    type = env.GetSuperclass(type);
  error.kind = nameOf(type);
  throw std::move(error);
}

jclass classNamed(const char *name) {
  LocalFrame frame;
  jclass found = jni().FindClass(name);
  checkException();
  return static_cast<jclass>(jni().NewGlobalRef(found));
}

Method::Method(const char *ownerName, const char *name, const char *signature, bool isStatic)
    : owner(classNamed(ownerName)), id(isStatic ? jni().GetStaticMethodID(owner, name, signature)
                                                : jni().GetMethodID(owner, name, signature)),
      isStatic(isStatic), isConstructor(name[0] == '<'),
      givesObject(std::string_view(signature).ends_with(';')) {}

jobject Method::call(const jvalue *values) const {
  JNIEnv &env = jni();
  jobject result = nullptr;
  if (isConstructor)
    result = env.NewObjectA(owner, id, values);
  else if (isStatic)
    result = env.CallStaticObjectMethodA(owner, id, values);
  else if (givesObject)
    result = env.CallObjectMethodA(values[0].l, id, values + 1);
  else
    env.CallVoidMethodA(values[0].l, id, values + 1);
  checkException();
  return result;
}

jstring toJavaString(Str text) {
  thread_local Arena arena;
  arena.reset();
  std::u16string_view units = toUtf16(arena, arena.copy(text));
  jstring made =
      jni().NewString(reinterpret_cast<const jchar *>(units.data()), static_cast<jsize>(units.size()));
  checkException();
  return made;
}

Str fromJavaString(Arena &arena, jobject text) {
  jsize length = jni().GetStringLength(static_cast<jstring>(text));
  auto *units = arena.allocateArray<char16_t>(length);
  jni().GetStringRegion(static_cast<jstring>(text), 0, length, reinterpret_cast<jchar *>(units));
  return fromUtf16(arena, {units, static_cast<size_t>(length)});
}

std::string describe(jobject object) {
  static const Method valueOf("java/util/Objects", "toString", "(Ljava/lang/Object;)Ljava/lang/String;",
                              true);
  LocalFrame frame;
  Arena arena;
  jobject text = valueOf(object);
  return std::string(text ? fromJavaString(arena, text) : "null");
}

std::string nameOf(jclass type) {
  static const Method getTypeName("java/lang/Class", "getTypeName", "()Ljava/lang/String;");
  LocalFrame frame;
  std::string name = describe(getTypeName(type));
  std::ranges::replace(name, '$', '.');
  return name;
}

} // namespace ktrc::jvm
