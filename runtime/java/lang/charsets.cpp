// Strings to bytes and back. A Charset travels as its name.
#include "runtime/java/lang/charsets.h"

#include "runtime/java/recent.h"
#include "runtime/java/support.h"

namespace ktrc::java {

Encoding encodingNamed(Str name) {
  using Entry = std::pair<std::string, Encoding>;
  thread_local Recent<Entry> recent;
  auto make = [&] {
    return Entry(name,
                 throwingAs("java.io.UnsupportedEncodingException", [&] { return Encoding::named(name); }));
  };
  return recent.find([&](const Entry &entry) { return entry.first == name; }, make).second;
}

static const Charset &charset(Context &context, Str name) {
  return context.arena.make<Charset>(Charset{encodingNamed(name)});
}
static Str canonicalName(Context &context, Str name) {
  return context.arena.copy(encodingNamed(name).name());
}
KTRC_BUILTIN(java_charset, charset, PerRun);
KTRC_BUILTIN(java_charset_name, canonicalName, PerRun);

KTRC_JAVA_CLASS(Charset, "java.nio.charset.Charset", String, R"(
  static Charset forName(String) = java.charset_name($0)
  static Charset defaultCharset() = java.charset_name('')
  String name() = $0
)");
KTRC_JAVA_CLASS(StandardCharsets, "java.nio.charset.StandardCharsets", Object, R"(
  static Charset UTF_8 = 'UTF-8'
  static Charset UTF_16 = 'UTF-16'
  static Charset UTF_16BE = 'UTF-16BE'
  static Charset UTF_16LE = 'UTF-16LE'
  static Charset US_ASCII = 'US-ASCII'
  static Charset ISO_8859_1 = 'ISO-8859-1'
)");

} // namespace ktrc::java
