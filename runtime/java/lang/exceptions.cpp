// Throwable and its subclasses. In flight an exception is an Error; a script that catches it gets an object.
#include "runtime/java/support.h"

namespace ktrc::java {

void throwNullPointer(Str what) {
  throwJava("java.lang.NullPointerException", fmt::format("{} is null", what));
}

void throwOutOfBounds(Str kind, int64_t index, int64_t length) {
  throwJava(fmt::format("java.lang.{}", kind),
            fmt::format("index {} is out of range for length {}", index, length));
}

namespace {

struct Throwable final : Managed<Throwable> {
  Str className() const override { return name; }
  void trace(Collector &collector) override {
    collector.visit(name);
    collector.visit(message, Type::String);
    collector.visit(cause);
  }
  Str toString(Context &context) override {
    return message.isNull() ? name : context.arena.copy(fmt::format("{}: {}", name, message.text()));
  }

  Str name;
  Value message;
  Throwable *cause = nullptr;
};

} // namespace

static Throwable &make(Context &context, Str name, std::optional<Str> message, Throwable *cause) noexcept {
  auto &made = makeObject<Throwable>(context);
  made.name = kept(context, name);
  made.message = message ? Value::ofText(kept(context, *message)) : Value();
  made.cause = cause;
  return made;
}

static Throwable &caught(Context &context, const Error &error) noexcept {
  Str name = error.kind.find('.') == Str::npos ? Str("java.lang.RuntimeException") : error.kind;
  return make(context, context.arena.copy(name), context.arena.copy(error.message), nullptr);
}

/// An Error has no cause, so the message takes in those of the causes.
static void throwObject(const Throwable *thrown) {
  if (!thrown)
    throwNullPointer("the exception to throw");
  std::string message(thrown->message.isNull() ? thrown->name : thrown->message.text());
  for (const Throwable *cause = thrown->cause; cause; cause = cause->cause)
    if (!message.ends_with(cause->message.text()))
      message.append(": ").append(cause->message.text());
  throwJava(thrown->name, message);
}

static Value messageOf(const Throwable &thrown) noexcept { return thrown.message; }
static Throwable *causeOf(const Throwable &thrown) noexcept { return thrown.cause; }
static void printToErrors(Str line) noexcept { fmt::print(stderr, "{}\n", line); }
KTRC_BUILTIN(java_throwable, make, Reads);
KTRC_BUILTIN(java_caught, caught, Reads);
KTRC_BUILTIN(java_throw, throwObject, Mutates);
KTRC_BUILTIN(java_message, messageOf, Reads);
KTRC_BUILTIN(java_cause, causeOf, Reads);
KTRC_BUILTIN(java_print_error, printToErrors, Mutates);

constexpr Str members = R"(
  new() = java.throwable($class, null:String, null:Object)
  new(String?) = java.throwable($class, $0, null:Object)
  new(String?, Throwable?) = java.throwable($class, $0, $1)
  new(Throwable) = java.throwable($class, java.text($0), $0)
  String getMessage() = java.message($0)
  String getLocalizedMessage() = java.message($0)
  Throwable getCause() = java.cause($0)
  void printStackTrace() = java.print_error(java.text($0))
)";

#define EXCEPTION(package, name, parent)                                                                     \
  KTRC_JAVA_CLASS(name, package "." #name " : " #parent, Object, members)
KTRC_JAVA_CLASS(Throwable, "java.lang.Throwable", Object, members);
EXCEPTION("java.lang", Error, Throwable);
EXCEPTION("java.lang", StackOverflowError, Error);
EXCEPTION("java.lang", Exception, Throwable);
EXCEPTION("java.lang", InterruptedException, Exception);
EXCEPTION("java.lang", RuntimeException, Exception);
EXCEPTION("java.lang", ArithmeticException, RuntimeException);
EXCEPTION("java.lang", ClassCastException, RuntimeException);
EXCEPTION("java.lang", IllegalArgumentException, RuntimeException);
EXCEPTION("java.lang", IllegalStateException, RuntimeException);
EXCEPTION("java.lang", IndexOutOfBoundsException, RuntimeException);
EXCEPTION("java.lang", ArrayIndexOutOfBoundsException, IndexOutOfBoundsException);
EXCEPTION("java.lang", StringIndexOutOfBoundsException, IndexOutOfBoundsException);
EXCEPTION("java.lang", NegativeArraySizeException, RuntimeException);
EXCEPTION("java.lang", NullPointerException, RuntimeException);
EXCEPTION("java.lang", NumberFormatException, IllegalArgumentException);
EXCEPTION("java.lang", UnsupportedOperationException, RuntimeException);
EXCEPTION("java.io", IOException, Exception);
EXCEPTION("java.io", FileNotFoundException, IOException);
EXCEPTION("java.io", UnsupportedEncodingException, IOException);
EXCEPTION("java.net", UnknownHostException, IOException);
EXCEPTION("java.security", GeneralSecurityException, Exception);
EXCEPTION("java.security", InvalidKeyException, GeneralSecurityException);
EXCEPTION("java.security", NoSuchAlgorithmException, GeneralSecurityException);
EXCEPTION("java.text", ParseException, Exception);
EXCEPTION("java.util", IllegalFormatException, IllegalArgumentException);
EXCEPTION("java.util", NoSuchElementException, RuntimeException);
EXCEPTION("java.util.regex", PatternSyntaxException, IllegalArgumentException);
EXCEPTION("com.google.gson", JsonParseException, RuntimeException);
EXCEPTION("com.google.gson", JsonSyntaxException, JsonParseException);
EXCEPTION("org.apache.commons.codec", DecoderException, Exception);
EXCEPTION("org.dom4j", DocumentException, Exception);
EXCEPTION("org.pentaho.di.core.exception", KettleException, Exception);
EXCEPTION("org.pentaho.di.core.exception", KettleDatabaseException, KettleException);
EXCEPTION("org.pentaho.di.core.exception", KettleFileException, KettleException);
EXCEPTION("org.pentaho.di.core.exception", KettleStepException, KettleException);
EXCEPTION("org.pentaho.di.core.exception", KettleValueException, KettleException);

} // namespace ktrc::java
