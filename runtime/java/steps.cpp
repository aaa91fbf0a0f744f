// What the Java steps need of the run: its variables, the values of fields, and messages.
#include "runtime/engine/step_run.h"
#include "runtime/java/support.h"

namespace ktrc::java {

static std::optional<Str> variable(Context &context, const StepRun &step, std::optional<Str> name,
                                   std::optional<Str> fallback) noexcept {
  const std::string *value = name ? step.variables.find(*name) : nullptr;
  return value ? context.arena.copy(*value) : fallback;
}
static Str expand(Context &context, const StepRun &step, Str text) {
  return step.variables.expand(context.arena, text);
}
/// Only the step itself sees it.
static void setVariable(StepRun &step, Str name, std::optional<Str> value) {
  if (value)
    step.variables.set(name, std::string(*value));
  else
    step.variables.unset(name);
}
KTRC_BUILTIN(java_variable, variable, Reads);
KTRC_BUILTIN(java_expand, expand, Reads);
KTRC_BUILTIN(java_set_variable, setVariable, Outside);

static Value fieldValue(Context &context, ScriptObject *object, Str wanted, Str field, bool isStrict) {
  if (!object)
    return {};
  Str actual = object->className();
  if (const Box *boxed = asBox(object)) {
    if (actual == wanted || (actual == "java.lang.Integer" && wanted == "java.lang.Long"))
      return boxed->value;
    if (wanted == "java.util.Date" && (boxed->storage == Type::Timestamp || boxed->storage == Type::Date))
      return Value::ofInteger(boxed->value.integer);
  }
  if (wanted == "java.lang.String" && !isStrict)
    return Value::ofText(object->toString(context));
  throwJava("org.pentaho.di.core.exception.KettleValueException",
            fmt::format("the field `{}` takes a {}, but was given a {}", field, wanted, actual));
}
KTRC_BUILTIN(java_field_value, fieldValue, Reads);

static Str describeFailure(Context &context, const Error &error, Str place) noexcept {
  bool namesClass = error.kind.empty() || error.message == error.kind;
  return context.arena.copy(namesClass ? fmt::format("{}: {}", place, error.message)
                                       : fmt::format("{}: {}: {}", place, error.kind, error.message));
}
KTRC_BUILTIN(java_describe_failure, describeFailure, Reads);

} // namespace ktrc::java
