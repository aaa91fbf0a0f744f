// What the prelude builds `_step_`, `parent_job` and their like from: any built-in, and facts about the run.
#include "runtime/base/builtin_table.h"
#include "runtime/engine/morsel.h"
#include "runtime/engine/row_block.h"
#include "runtime/quickjs/fields.h"
#include "runtime/quickjs/java_bridge.h"

namespace ktrc::quickjs {

static Handle opaque(Engine &engine, void *object) {
  Handle handle = engine.own(JS_NewObjectClass(engine.js, PreparedClass));
  JS_SetOpaque(handle, object);
  return handle;
}

/// An Object that a built-in gives lasts as long as the engine, so the prelude must ask for it only once.
static Handle invoke(Engine &engine, const Builtin &builtin, const Call &call) {
  Context &context = builtin.result == Type::Object ? engine.lasting : engine.context;
  Value *arguments = context.arena.allocateArray<Value>(builtin.parameters.size()), result;
  uint32_t count = 0;
  for (Type type : builtin.parameters) {
    JSValue argument = call[count];
    arguments[count++] = type == Type::Object ? Value::ofObject(JS_GetOpaque(argument, PreparedClass))
                                              : rowItemOf(engine, argument, type, context.arena);
  }
  builtin.function(context, arguments, count, result);
  return builtin.result == Type::Object ? opaque(engine, result.object)
                                        : scriptValueOf(engine, result, builtin.result);
}

/// Level 0 is the transformation, 1 its caller, and so on.
static Scope *scopeAt(Engine &engine, JSValue level) {
  Scope *scope = engine.step.scope;
  for (double steps = engine.number(level); scope && steps > 0; --steps)
    scope = scope->parent;
  return scope;
}

static Handle describeScope(Engine &engine, const Scope &scope) {
  Handle description = engine.own(JS_NewObject(engine.js)),
         parameters = engine.own(JS_NewObjectProto(engine.js, JS_NULL));
  for (const Assignment &parameter : scope.parameters)
    engine.put(parameters, parameter.name.c_str(), engine.string(parameter.value));
  engine.put(description, "name", engine.string(scope.name));
  engine.put(description, "parameters", std::move(parameters));
  return description;
}

/// Each row is a list of fields, and each field a list of its name, value and text.
static Handle describeRows(Engine &engine, const ResultRows &rows) {
  Handle list = engine.array();
  size_t count = 0;
  forEachRow(rows, [&](const RowSpan &row) {
    Handle fields = engine.array();
    for (size_t column = 0; const ResultField &field : row.block->fields) {
      Handle parts = engine.array();
      engine.putItem(parts, 0, engine.string(field.name));
      engine.putItem(parts, 1,
                     engine.java->wrap({&java::fieldType(field.type), row.block->value(row.first, column)}));
      engine.putItem(parts, 2, scriptValueOf(engine, row.block->text(row.first, column), Type::String));
      engine.putItem(fields, column++, std::move(parts));
    }
    engine.putItem(list, count++, std::move(fields));
    return true;
  });
  return list;
}

static Handle describeResult(Engine &engine, const Result &result) {
  Handle description = engine.own(JS_NewObject(engine.js));
  for (size_t counter = 0; counter < counterNames.size(); ++counter)
    engine.put(description, counterNames[counter].data(),
               Handle::number(static_cast<double>(result.lines.values[counter])));
  engine.put(description, "errors", Handle::number(static_cast<double>(result.errors)));
  engine.put(description, "exitStatus", Handle::number(static_cast<double>(result.exitStatus)));
  engine.put(description, "succeeded", Handle::of(result.succeeded));
  engine.put(description, "rows", describeRows(engine, result.rows));
  Handle files = engine.array();
  for (size_t count = 0; const auto &[path, file] : result.files)
    engine.putItem(files, count++, engine.string(path));
  engine.put(description, "files", std::move(files));
  return description;
}

void addRunObjects(Engine &engine) {
  JSClassDef prepared = {.class_name = "Object"};
  checked(JS_NewClass(JS_GetRuntime(engine.js), PreparedClass, &prepared));
  JSValue host = engine.host;
  engine.define(host, "step", opaque(engine, &engine.step));
  engine.define(host, "stepName", engine.string(engine.step.name));
  engine.define(host, "copy", Handle::number(engine.step.copy));

  engine.defineMethod(host, "builtin", [&](const Call &naming) {
    Str name = engine.text(naming[0]);
    const Builtin *builtin = findBuiltin(name);
    if (!builtin)
      fail("the built-in {} is not linked", name);
    return engine.function(name,
                           [&engine, builtin](const Call &call) { return invoke(engine, *builtin, call); });
  });
  engine.defineMethod(host, "refuse", [&](const Call &call) -> Handle {
    throw Error(std::string(engine.text(call[0])), Severity::Fatal);
  });

  engine.defineMethod(host, "describeScope", [&](const Call &call) {
    const Scope *scope = scopeAt(engine, call[0]);
    return scope ? describeScope(engine, *scope) : Handle::null();
  });
  engine.defineMethod(host, "describePrevious", [&](const Call &) {
    const Result *previous = engine.step.scope->previous;
    return describeResult(engine, previous ? *previous : Result());
  });

  // These take a level first, which is null for the step's own variables.
  auto variablesAt = [&](JSValue level) {
    return JS_IsNull(level) ? engine.step.variables : scopeAt(engine, level)->snapshot();
  };
  engine.defineMethod(host, "variable", [&engine, variablesAt](const Call &call) {
    Variables variables = variablesAt(call[0]);
    const std::string *value = variables.find(engine.text(call[1]));
    return value ? engine.string(*value) : Handle::null();
  });
  engine.defineMethod(host, "expand", [&engine, variablesAt](const Call &call) {
    return engine.string(variablesAt(call[0]).expand(engine.text(call[1])));
  });
  engine.defineMethod(host, "setVariable", [&](const Call &call) {
    Str name = engine.text(call[1]);
    std::optional<Str> value = JS_IsNull(call[2]) ? std::nullopt : std::optional(engine.text(call[2]));
    if (!JS_IsNull(call[0]))
      scopeAt(engine, call[0])->setVariable(Reach::Current, name, value);
    else if (value)
      engine.step.variables.set(name, std::string(*value));
    else
      engine.step.variables.unset(name);
    return Handle();
  });
}

} // namespace ktrc::quickjs
