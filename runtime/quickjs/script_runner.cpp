#include "runtime/quickjs/script_runner.h"

#include "runtime/java/box.h"
#include "runtime/number/big_number.h"
#include "runtime/quickjs/fields.h"
#include "runtime/quickjs/java_bridge.h"
#include "runtime/script/array.h"

#include <algorithm>
#include <cmath>

namespace ktrc::quickjs {

/// Kettle's rows are this much longer than their fields, and scripts rely on it.
constexpr size_t spareItems = 10;
constexpr Type rejectionTypes[] = {Type::Integer, Type::String, Type::String, Type::String};

Value *MadeRows::prepare(Arena &arena) {
  if (count == capacity) {
    capacity = 2 * capacity + 1;
    Value *larger = arena.allocateArray<Value>(capacity * width);
    std::copy_n(std::exchange(cells, larger), count * width, larger);
  }
  return std::fill_n(cells + count * width, width, Value()) - width;
}

ScriptRunner::ScriptRunner(Context &batch, StepRun &step, const Attr &settings, std::span<const Str> code)
    : engine(step), isCompatible(settings["compatible"].flag()), isJobEntry(settings["jobEntry"].flag()),
      bindsRow(settings["bindsRow"].flag()), changesRow(settings["changesRow"].flag()),
      usesRowLiterals(settings["rowLiterals"].flag()), rowWidth(settings["rowWidth"].integer()) {
  engine.enter(batch);
  for (const Attr &input : settings["inputs"].items()) {
    Type type = *typeNamed(input["type"].text());
    Binding binding = !input["bound"].flag()      ? Binding::None
                      : isCompatible              ? Binding::KettleValue
                      : input["primitive"].flag() ? Binding::Primitive
                                                  : Binding::Wrapper;
    const char *wrapper = type == Type::String ? "String" : type == Type::Boolean ? "Boolean" : "Number";
    inputs.push_back({engine.atom(input["name"].text()), type, java::fieldType(type).name, binding,
                      engine.get(engine.global, wrapper)});
  }
  for (const Attr &output : settings["outputs"].items())
    outputs.push_back({output["name"].text(), *typeNamed(output["type"].text()),
                       output["variable"].isSet() ? engine.atom(output["variable"].text()) : JS_ATOM_NULL,
                       output["source"].integer(-1)});
  if (!isJobEntry) {
    addKettleFunctions(engine);
    addRowFunctions(settings["putsRows"].flag(), settings["putsErrors"].flag());
  }
  try {
    for (Str prelude : code.subspan(3))
      engine.run(engine.load(prelude));
    for (size_t i = 0; Handle * script : {&start, &main, &end})
      if (Str bytecode = code[i++]; !bytecode.empty())
        *script = engine.load(bytecode);
  } catch (const Thrown &) {
    throw Error("cannot start the JavaScript engine: " + engine.takeError().message, Severity::Fatal);
  }
}

static const java::JavaType &rowType() {
  static const java::JavaType &type = java::arrayOf(java::type("Object"));
  return type;
}

/// Null unless the value is a Java array of objects.
static const ScriptArray *itemsOfRow(JSValue value) {
  const java::TypedValue *array = javaValueOf(value);
  return array && array->type == &rowType() ? static_cast<const ScriptArray *>(array->value.object) : nullptr;
}

Value ScriptRunner::cellOf(JSValue array, size_t position, Type type) {
  // Most items are fields that the script has left alone, which need not become its values.
  if (const ScriptArray *items = itemsOfRow(array); items && position < items->size())
    if (const java::Box *box = java::asBox(java::objectIn(items->items()[position]));
        box && box->storage == type)
      return batchArena->copy(box->value, type);
  if (!JS_IsObject(array))
    fail("a row must be an array, as `createRowCopy` gives");
  return rowItemOf(engine, engine.item(array, static_cast<uint32_t>(position)), type, *batchArena);
}

void ScriptRunner::addRowFunctions(bool putsRows, bool putsErrors) {
  engine.defineMethod(engine.global, "putRow", [this, putsRows](const Call &call) {
    if (!putsRows)
      throw Error("ktrc supports `putRow` here only if the step's own script names it", Severity::Fatal);
    Value *cells = outcome->passed.prepare(*batchArena);
    for (size_t i = 0; i < outputs.size(); ++i)
      cells[i] = cellOf(call[0], i, outputs[i].type);
    ++outcome->passed.count;
    ++counters[Counter::Written];
    return Handle();
  });
  engine.defineMethod(engine.host, "putError", [this, putsErrors](const Call &call) {
    if (!putsErrors)
      throw Error("`putError` needs an error hop", Severity::Fatal);
    Value *cells = outcome->rejected.prepare(*batchArena);
    for (size_t i = 0; i < rowWidth; ++i)
      *cells++ = cellOf(call[0], i, inputs[i].type);
    for (size_t i = 1; Type type : rejectionTypes)
      *cells++ = rowItemOf(engine, call[i++], type, *batchArena);
    ++outcome->rejected.count;
    ++counters[Counter::Rejected];
    return Handle();
  });
  engine.defineMethod(engine.global, "createRowCopy", [this](const Call &call) {
    Handle current = engine.get(engine.global, rowName);
    const ScriptArray *items = itemsOfRow(current);
    double wanted = std::round(engine.number(call[0]));
    if (!items || !(wanted < INT16_MAX))
      fail("createRowCopy needs the size of a row, and does not work in compatibility mode");
    ScriptArray &copy = items->slice(engine.context, 0, items->size());
    if (wanted > static_cast<double>(copy.size()))
      copy.resize(engine.context, static_cast<size_t>(wanted) + spareItems);
    return engine.java->wrap({&rowType(), java::valueOf(&copy)});
  });
  engine.defineMethod(engine.host, "count", [this](const Call &call) {
    const auto *name = std::ranges::find(counterNames, engine.text(call[0]));
    return Handle::number(
        name == counterNames.end() ? 0 : static_cast<double>(counters.values[name - counterNames.begin()]));
  });
}

void ScriptRunner::setGlobal(JSAtom name, Handle value) {
  checked(JS_SetProperty(engine.js, engine.global, name, value.release()));
}

Handle ScriptRunner::variableOf(const Input &input, Value value) {
  if (input.binding == Binding::KettleValue)
    return engine.copy(input.kettleValue);
  Handle plain = input.type == Type::BigNumber && !value.isNull()
                     ? Handle::number(big::toDouble(engine.context.arena, {value.text()}))
                     : scriptValueOf(engine, value, input.type);
  if (input.binding == Binding::Primitive || JS_IsNull(plain) || JS_IsObject(plain))
    return plain;
  JSValue argument = plain;
  return engine.own(JS_CallConstructor(engine.js, input.constructor, 1, &argument));
}

void ScriptRunner::bindRow(std::span<const Value> fields) {
  auto &items = makeObject<ScriptArray>(engine.context, rowType().name, Type::Object);
  items.resize(engine.context, rowWidth + spareItems);
  for (size_t i = 0; i < rowWidth; ++i)
    items.set(engine.context, i,
              java::valueOf(java::box(engine.context, fields[i], inputs[i].type, inputs[i].className)));
  row = engine.java->wrap({&rowType(), java::valueOf(&items)});
  setGlobal(rowName, engine.copy(row));
}

void ScriptRunner::bind(std::span<const Value> fields) {
  if (bindsRow && !isCompatible)
    bindRow(fields);
  for (size_t i = 0; i < inputs.size(); ++i) {
    Input &input = inputs[i];
    if (isCompatible) {
      Handle held = input.type == Type::Integer && !fields[i].isNull()
                        ? engine.own(JS_NewBigInt64(engine.js, fields[i].integer))
                        : scriptValueOf(engine, fields[i], input.type);
      input.kettleValue = engine.callPrelude("makeValue", {Handle::number(static_cast<double>(i)), held});
    }
    if (input.binding != Binding::None)
      setGlobal(input.name, variableOf(input, fields[i]));
  }
}

bool ScriptRunner::checkStatus() {
  if (!hasStatus)
    hasStatus = checked(JS_HasProperty(engine.js, engine.global, statusName));
  double status = *hasStatus ? std::trunc(engine.number(engine.get(engine.global, statusName))) : 0;
  if (status == -1)
    throw Error({}, Severity::Stop);
  if (status == -2)
    throw Error("the script set trans_Status to ERROR_TRANSFORMATION", Severity::StopWithError);
  return status == 0 || std::isnan(status);
}

Value ScriptRunner::valueOf(const Output &output, size_t position, std::span<const Value> fields) {
  if (output.variable != JS_ATOM_NULL) {
    Handle value = engine.get(engine.global, output.variable);
    if (JS_IsUndefined(value) && !checked(JS_HasProperty(engine.js, engine.global, output.variable)))
      fail("the script has not set it");
    if (isCompatible && JS_IsObject(value))
      value = engine.callPrelude("resultOfValue", {value, engine.string(typeName(output.type))});
    return resultOf(engine, value, output.type, *batchArena);
  }
  if (changesRow && !isCompatible)
    return cellOf(row, position, output.type);
  if (isCompatible)
    if (Handle changed = engine.callPrelude("changedValue", {inputs[output.source].kettleValue});
        !JS_IsUndefined(changed))
      return resultOf(engine, changed, output.type, *batchArena);
  return fields[output.source];
}

Outcome &ScriptRunner::guarded(Context &batch, FunctionRef<void()> code) {
  batchArena = &batch.arena;
  outcome = &batch.arena.make<Outcome>(Outcome{{outputs.size()}, {rowWidth + std::size(rejectionTypes)}});
  engine.enter(batch);
  try {
    code();
  } catch (const Thrown &) {
    outcome->error = &batch.arena.make<Error>(engine.takeError());
  } catch (const Error &error) {
    outcome->error = &batch.arena.make<Error>(error);
  }
  counters[Counter::Rejected] += outcome->error != nullptr;
  return *outcome;
}

Outcome &ScriptRunner::runRow(Context &batch, std::span<const Value> fields) {
  return guarded(batch, [&] {
    ++counters[Counter::Read];
    if (!std::exchange(hasStarted, true) && !JS_IsUndefined(start)) {
      bind(fields);
      try {
        engine.run(start);
      } catch (const Thrown &) {
        // Without it, every later row would go wrong too.
        Error error = engine.takeError();
        throw Error(error.message, std::max(error.severity, Severity::Fatal));
      }
    }
    bind(fields);
    if (usesRowLiterals)
      engine.put(engine.host, "rowLiterals", engine.own(JS_NewObjectProto(engine.js, JS_NULL)));
    Handle last = JS_IsUndefined(main) ? Handle() : engine.run(main);
    if (!isJobEntry && !checkStatus())
      return;
    Value *cells = outcome->passed.prepare(batch.arena);
    for (size_t i = 0; i < outputs.size(); ++i) {
      try {
        cells[i] = isJobEntry ? Value::ofInteger(engine.truth(last)) : valueOf(outputs[i], i, fields);
      } catch (const Error &error) {
        fail("the result `{}`: {}", outputs[i].name, error.message);
      }
    }
    ++outcome->passed.count;
    ++counters[Counter::Written];
  });
}

Outcome &ScriptRunner::finish(Context &batch) {
  return guarded(batch, [&] {
    if (hasStarted)
      engine.run(end);
  });
}

} // namespace ktrc::quickjs
