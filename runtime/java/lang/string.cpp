// String, and StringBuilder and StringBuffer, which are structs that hold a Builder.
#include "runtime/java/support.h"
#include "runtime/text/wtf8.h"

namespace ktrc::java {

constexpr Str outOfString = "StringIndexOutOfBoundsException";

static int64_t lengthOf(Str text) { return static_cast<int64_t>(utf16Length(text)); }

static bool equalsObject(Str text, ScriptObject *object) noexcept {
  const Box *other = asBox(object);
  return other && other->name == "java.lang.String" && other->value.text() == text;
}

static int64_t codePointAt(Context &context, Str text, int64_t index) {
  checkIndex(outOfString, index, lengthOf(text));
  size_t start = 0;
  return nextCodePoint(utf16Substring(context.arena, text, index, index + 2), start);
}

static ScriptArray &toCharArray(Context &context, Str text) {
  auto &array = makeObject<ScriptArray>(context, "char[]", Type::Integer);
  for (char16_t unit : toUtf16(context.arena, text))
    array.push(context, Value::ofInteger(unit));
  return array;
}

static Str textOfChars(Context &context, const ScriptArray &chars) {
  TextBuilder text = TextBuilder::start(context.arena, chars.size());
  for (const Value &unit : chars.items())
    appendCodePoint(context.arena, text, static_cast<char32_t>(unit.integer));
  return text.finish(context.arena);
}

/// `ifNull` stands for a null item.
static Str join(Context &context, const ScriptArray &items, Str separator, Str ifNull) {
  TextBuilder text = TextBuilder::start(context.arena, 64);
  for (const Value &item : items.items()) {
    if (&item != items.items().data())
      appendText(context.arena, text, separator);
    appendText(context.arena, text, item.isNull() ? ifNull : textOf(context, objectIn(item)));
  }
  return text.finish(context.arena);
}
KTRC_BUILTIN(java_string_equals, equalsObject, Reads);
KTRC_BUILTIN(java_code_point_at, codePointAt, Pure);
KTRC_BUILTIN(java_to_chars, toCharArray, Reads);
KTRC_BUILTIN(java_text_of_chars, textOfChars, Reads);
KTRC_BUILTIN(java_join, join, Reads);

/// A new builder, in which the units from `from` up to `to`, or the end, are replaced.
static TextBuilder spliced(Context &context, TextBuilder old, int64_t from, int64_t to, Str replacement) {
  int64_t length = lengthOf(old.view());
  checkRange(outOfString, from, to = std::min(to, length), length);
  Str head = utf16Substring(context.arena, old.view(), 0, from);
  Str tail = utf16Substring(context.arena, old.view(), to, length);
  TextBuilder result = TextBuilder::start(context.arena, head.size() + replacement.size() + tail.size() + 64);
  for (Str part : {head, replacement, tail})
    appendText(context.arena, result, part);
  return result;
}

static TextBuilder withUnit(Context &context, TextBuilder old, int64_t index, Str replacement) {
  checkIndex(outOfString, index, lengthOf(old.view()));
  return spliced(context, old, index, index + 1, replacement);
}

static TextBuilder withLength(Context &context, TextBuilder old, int64_t length) {
  int64_t present = lengthOf(old.view());
  std::string zeros(std::max<int64_t>(length - present, 0), '\0');
  return spliced(context, old, std::min(length, present), present, zeros);
}

static Str reversed(Context &context, Str text) {
  TextBuilder result = TextBuilder::start(context.arena, text.size());
  for (size_t at = text.size(); at > 0;)
    appendCodePoint(context.arena, result, previousCodePoint(text, at));
  return result.view();
}
KTRC_BUILTIN(java_spliced, spliced, Reads);
KTRC_BUILTIN(java_with_unit, withUnit, Reads);
KTRC_BUILTIN(java_with_length, withLength, Reads);
KTRC_BUILTIN(java_reversed, reversed, Pure);

KTRC_JAVA_CLASS(CharSequence, "java.lang.CharSequence", Object, R"(
  int length() = string.length(java.text($0))
  char charAt(int) = java.char_at(java.text($0), $1)
)");

// Parameters of type CharSequence also come as String, which spares the box.
KTRC_JAVA_CLASS(String, "java.lang.String : CharSequence Comparable", String, R"(
  new() = ''
  new(String) = $0
  new(StringBuffer) = java.text($0)
  new(StringBuilder) = java.text($0)
  new(char[]) = java.text_of_chars($0)
  new(char[], int, int) = java.substring(java.text_of_chars($0), $1, integer.add($1, $2))
  new(byte[]) = java.decode(java.charset(''), $0)
  new(byte[], String) = java.decode(java.charset($1), $0)
  new(byte[], Charset) = java.decode(java.charset($1), $0)
  new(byte[], int, int) = java.decode(java.charset(''), java.bytes_slice($0, $1, $2))
  new(byte[], int, int, String) = java.decode(java.charset($3), java.bytes_slice($0, $1, $2))
  byte[] getBytes() = java.encode(java.charset(''), $0)
  byte[] getBytes(String) = java.encode(java.charset($1), $0)
  byte[] getBytes(Charset) = java.encode(java.charset($1), $0)
  char[] toCharArray() = java.to_chars($0)
  String toString() = $0
  String intern() = $0
  int length() = string.length($0)
  boolean isEmpty() = string.is_empty($0)
  char charAt(int) = java.char_at($0, $1)
  int codePointAt(int) = java.code_point_at($0, $1)
  int hashCode() = string.hash_code($0)
  boolean equals(Object) = java.string_equals($0, $1)
  boolean equals(String?) = value.or_else(string.equal($0, $1), false)
  boolean equalsIgnoreCase(String?) = value.or_else(string.equal_ignoring_case($0, $1), false)
  boolean contentEquals(CharSequence) = string.equal($0, java.text($1))
  int compareTo(String) = string.compare($0, $1)
  int compareToIgnoreCase(String) = string.compare_ignoring_case($0, $1)
  boolean startsWith(String) = string.starts_with($0, $1)
  boolean startsWith(String, int) = integer.equal(string.index_of($0, $1, $2), $2)
  boolean endsWith(String) = string.ends_with($0, $1)
  boolean contains(String) = string.contains($0, $1)
  boolean contains(CharSequence) = string.contains($0, java.text($1))
  int indexOf(String) = string.index_of($0, $1, 0)
  int indexOf(String, int) = string.index_of($0, $1, $2)
  int indexOf(int) = value.or_else(string.index_of($0, string.of_code_point($1), 0), -1)
  int indexOf(int, int) = value.or_else(string.index_of($0, string.of_code_point($1), $2), -1)
  int lastIndexOf(String) = string.last_index_of($0, $1, 2147483647)
  int lastIndexOf(String, int) = string.last_index_of($0, $1, $2)
  int lastIndexOf(int) = value.or_else(string.last_index_of($0, string.of_code_point($1), 2147483647), -1)
  int lastIndexOf(int, int) = value.or_else(string.last_index_of($0, string.of_code_point($1), $2), -1)
  String substring(int) = java.substring($0, $1, null:Integer)
  String substring(int, int) = java.substring($0, $1, $2)
  String subSequence(int, int) = java.substring($0, $1, $2)
  String concat(String) = string.concat($0, $1)
  String trim() = string.trim_controls($0)
  String toUpperCase() = string.upper($0)
  String toLowerCase() = string.lower($0)
  String toUpperCase(Locale) = string.upper_in($0, $1)
  String toLowerCase(Locale) = string.lower_in($0, $1)
  String replace(String, String) = string.replace($0, $1, $2)
  String replace(char, char) = string.replace($0, string.of_code_point($1), string.of_code_point($2))
  String replace(CharSequence, CharSequence) = string.replace($0, java.text($1), java.text($2))
  boolean matches(String) = regex.matches(java.regex($1, 0), $0)
  String replaceAll(String, String) = regex.replace_all(java.regex($1, 0), $0, $2)
  String replaceFirst(String, String) = regex.replace_first(java.regex($1, 0), $0, $2)
  String[] split(String) = java.split(java.regex($1, 0), $0, 0)
  String[] split(String, int) = java.split(java.regex($1, 0), $0, $2)
  static String valueOf(Object) = java.text($0)
  static String valueOf(boolean) = java.boolean_text($0)
  static String valueOf(char) = string.of_code_point($0)
  static String valueOf(long) = integer.java_text($0)
  static String valueOf(float) = java.float_text($0)
  static String valueOf(double) = number.java_text($0)
  static String valueOf(char[]) = java.text_of_chars($0)
  static String copyValueOf(char[]) = java.text_of_chars($0)
  static String format(String, Object...) = java.format('', $0, $1)
  static String format(Locale, String, Object...) = java.format($0, $1, $2)
  static String join(String, CharSequence...) = java.join($1, $0, 'null')
  static String join(String, Iterable) = java.join(java.items($1), $0, 'null')
)");

#define BUILDER "struct.get:Builder($0, 0)"
#define TEXT "java.built_text(" BUILDER ")"
#define CHANGE(member, builder) member " = struct.set($0, 0, " builder "); $0\n"
#define ADD(parameter, text)                                                                                 \
  CHANGE("Self append(" parameter ")", "java.append(" BUILDER ", " text("$1") ")")                           \
  CHANGE("Self insert(int, " parameter ")", "java.spliced(" BUILDER ", $1, $1, " text("$2") ")")
#define OR_NULL(value) "value.or_else(" value ", 'null')"
#define OBJECT(value) "java.text(" value ")"
#define BOOLEAN(value) "java.boolean_text(" value ")"
#define CHAR(value) "string.of_code_point(" value ")"
#define CHARS(value) "java.text_of_chars(" value ")"
#define LONG(value) "integer.java_text(" value ")"
#define FLOAT(value) "java.float_text(" value ")"
#define DOUBLE(value) "number.java_text(" value ")"

// clang-format off
constexpr Str builderMembers =
    "new() = struct.new($class, 'b', java.builder_of(''))\n"
    "new(int) = struct.new($class, 'b', java.builder_of(''))\n"
    "new(String) = struct.new($class, 'b', java.builder_of($0))\n"
    "new(CharSequence) = struct.new($class, 'b', java.builder_of(java.text($0)))\n"
    ADD("String?", OR_NULL) ADD("Object", OBJECT) ADD("boolean", BOOLEAN) ADD("char", CHAR) ADD("char[]", CHARS)
    ADD("long", LONG) ADD("float", FLOAT) ADD("double", DOUBLE)
    CHANGE("Self append(CharSequence?, int, int)", "java.append(" BUILDER ", java.substring(java.text($1), $2, $3))")
    CHANGE("Self appendCodePoint(int)", "java.append(" BUILDER ", java.present(string.of_code_point($1)))")
    CHANGE("Self delete(int, int)", "java.spliced(" BUILDER ", $1, $2, '')")
    CHANGE("Self replace(int, int, String)", "java.spliced(" BUILDER ", $1, $2, $3)")
    CHANGE("Self deleteCharAt(int)", "java.with_unit(" BUILDER ", $1, '')")
    CHANGE("void setCharAt(int, char)", "java.with_unit(" BUILDER ", $1, string.of_code_point($2))")
    CHANGE("void setLength(int)", "java.with_length(" BUILDER ", $1)")
    CHANGE("Self reverse()", "java.builder_of(java.reversed(" TEXT "))")
    "String toString() = " TEXT "\n"
    "int length() = string.length(" TEXT ")\n"
    "char charAt(int) = java.char_at(" TEXT ", $1)\n"
    "int indexOf(String) = string.index_of(" TEXT ", $1, 0)\n"
    "int indexOf(String, int) = string.index_of(" TEXT ", $1, $2)\n"
    "int lastIndexOf(String) = string.last_index_of(" TEXT ", $1, 2147483647)\n"
    "String substring(int) = java.substring(" TEXT ", $1, null:Integer)\n"
    "String substring(int, int) = java.substring(" TEXT ", $1, $2)\n";
// clang-format on

KTRC_JAVA_CLASS(StringBuilder, "java.lang.StringBuilder : CharSequence", Object, builderMembers);
KTRC_JAVA_CLASS(StringBuffer, "java.lang.StringBuffer : CharSequence", Object, builderMembers);

} // namespace ktrc::java
