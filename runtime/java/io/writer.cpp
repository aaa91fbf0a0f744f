// Writer, and the writers that only wrap another, which are that other.
#include "runtime/java/io/writer.h"

#include "runtime/java/support.h"
#include "runtime/script/struct.h"
#include "runtime/text/wtf8.h"

#include <typeinfo>

namespace ktrc::java {

static bool isStringWriter(ScriptObject &writer) { return typeid(writer) == typeid(ScriptStruct); }

static void write(Context &context, ScriptObject &writer, Str text) {
  if (!isStringWriter(writer))
    return static_cast<FileSink &>(writer).write(context, text);
  auto &holder = static_cast<ScriptStruct &>(writer);
  TextBuilder builder = Cell<TextBuilder>::get(holder.fields[0]);
  appendText(context.arena, builder, text);
  holder.set(context, 0, Cell<TextBuilder>::make(builder));
}
static void flush(ScriptObject &writer, bool closes) {
  if (!isStringWriter(writer))
    static_cast<FileSink &>(writer).flush(closes);
}
// Opening a file is what makes a stage exclusive.
KTRC_BUILTIN(java_write, write, Mutates);
KTRC_BUILTIN(java_flush, flush, Mutates);

KTRC_JAVA_CLASS(Writer, "java.io.Writer", Object, R"(
  void write(String) = java.write($0, $1)
  void write(int) = java.write($0, string.of_code_point(java.to_char($1)))
  void write(char[]) = java.write($0, java.text_of_chars($1))
  Writer append(CharSequence?) = java.write($0, java.text($1)); $0
  Writer append(char) = java.write($0, string.of_code_point($1)); $0
  void flush() = java.flush($0, false)
  void close() = java.flush($0, true)
)");
KTRC_JAVA_CLASS(StringWriter, "java.io.StringWriter : PrintWriter", Object, R"(
  new() = struct.new($class, 'b', java.empty_builder())
  String toString() = java.built_text(struct.get:Builder($0, 0))
)");
// Wrapping makes no object, so each of these classes stands for the one that it extends here.
KTRC_JAVA_CLASS(BufferedWriter, "java.io.BufferedWriter : Writer", Object, R"(
  new(Writer) = $0
  new(Writer, int) = $0
  void newLine() = java.write($0, string.of_code_point(10))
)");
KTRC_JAVA_CLASS(PrintWriter, "java.io.PrintWriter : BufferedWriter", Object, R"(
  new(Writer) = $0
  new(String) = java.open_writer($0, false, '')
  new(String, String) = java.open_writer($0, false, $1)
  new(File) = java.open_writer($0, false, '')
  void print(Object) = java.write($0, java.text($1))
  void println() = java.write($0, string.of_code_point(10))
  void println(Object) = java.write($0, string.concat(java.text($1), string.of_code_point(10)))
  void printf(String, Object...) = java.write($0, java.format('', $1, $2))
)");

} // namespace ktrc::java
