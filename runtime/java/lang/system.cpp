// java.lang.System, its standard streams, and Thread.sleep.
#include "runtime/base/environment.h"
#include "runtime/engine/scope.h"
#include "runtime/java/support.h"

#include <algorithm>
#include <ctime>

namespace ktrc::java {

static std::optional<Str> copyOf(Context &context, const char *text) {
  return text ? std::optional(context.arena.copy(text)) : std::nullopt;
}
static std::optional<Str> property(Context &context, Str name) noexcept {
  Variables properties = processVariables();
  const std::string *value = properties.find(name);
  return copyOf(context, value ? value->c_str() : nullptr);
}
static std::optional<Str> osVariable(Context &context, Str name) noexcept {
  return copyOf(context, getenv(std::string(name).c_str()));
}
static int64_t nanoTime() noexcept {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}
static void sleepFor(int64_t millis) noexcept {
  constexpr int64_t slice = 50;
  for (; millis > 0 && !stopRequested; millis -= slice) {
    timespec pause{0, std::min(millis, slice) * 1'000'000};
    nanosleep(&pause, nullptr);
  }
}
static void print(int64_t descriptor, Str text, bool endsLine) noexcept {
  FILE *stream = descriptor == 1 ? stdout : stderr;
  fwrite(text.data(), 1, text.size(), stream);
  if (endsLine)
    fputc('\n', stream);
  fflush(stream);
}
KTRC_BUILTIN(java_property, property, Reads);
KTRC_BUILTIN(java_os_variable, osVariable, PerRun);
KTRC_BUILTIN(java_nano_time, nanoTime, Reads);
KTRC_BUILTIN(java_sleep, sleepFor, Outside);
KTRC_BUILTIN(java_print, print, Outside);

KTRC_JAVA_CLASS(System, "java.lang.System", Object, R"(
  static PrintStream out = 1
  static PrintStream err = 2
  static long currentTimeMillis() = value.reinterpret(date.now())
  static long nanoTime() = java.nano_time()
  static String getProperty(String) = java.property($0)
  static String getProperty(String, String?) = value.or_else(java.property($0), $1)
  static String getenv(String) = java.os_variable($0)
  static String lineSeparator() = string.of_code_point(10)
  static void arraycopy(byte[], int, byte[], int, int) = java.bytes_move($0, $1, $2, $3, $4)
  static void arraycopy(Object, int, Object, int, int) = java.array_copy($0, $1, $2, $3, $4)
)");
KTRC_JAVA_CLASS(InetAddress, "java.net.InetAddress", Object, R"(
  static InetAddress getLocalHost() = struct.new($class, '')
  String getHostName() = system.host_name()
  String getHostAddress() = system.ip_address()
)");
// Scripts ask for this to choose between dialects, so it is that of the engine whose results they get.
KTRC_JAVA_CLASS(RhinoContext, "org.mozilla.javascript.Context", Object, R"(
  static Context getCurrentContext() = struct.new($class, '')
  String getImplementationVersion() = 'Rhino 1.7 release 3 2011 05 09'
)");
KTRC_JAVA_CLASS(Thread, "java.lang.Thread", Object, "static void sleep(long) = java.sleep($0)");
KTRC_JAVA_CLASS(PrintStream, "java.io.PrintStream", Integer, R"(
  void print(Object) = java.print($0, java.text($1), false)
  void print(String?) = java.print($0, value.or_else($1, 'null'), false)
  void println() = java.print($0, '', true)
  void println(Object) = java.print($0, java.text($1), true)
  void println(String?) = java.print($0, value.or_else($1, 'null'), true)
  void printf(String, Object...) = java.print($0, java.format('', $1, $2), false)
  void flush() = $0
)");

} // namespace ktrc::java
