// The step around the scripts: fields become variables, the scripts run, and variables become fields.
#include "frontend/javascript/native/compiler.h"
#include "frontend/lowering/values.h"
#include "runtime/base/error.h"

#include <fmt/core.h>

#include <algorithm>

namespace ktrc::frontend::js {

static const std::string rowsRead = "#read", rowsWritten = "#written";

Compiler::Compiler(StageBuilder &b, const ScriptStep &step, Facts &facts, bool isFinal)
    : b(b), step(step), facts(facts), isFinal(isFinal), input(b.input), output(step.output),
      openScopes{&globalScope}, firstRef(b.boolean(false)) {
  for (const std::unique_ptr<Script> &tab : step.tabs) {
    declared.merge(variablesDeclaredIn(tab->tree));
    walk(tab->tree, [&](const Node &inner) {
      if (inner.kind == Syntax::Name)
        mentioned.insert(inner.text);
      if (inner.kind == Syntax::Member)
        mentioned.insert(inner[0].isName("RegExp") ? "RegExp." : "." + inner[1].text);
      return true;
    });
  }
  for (const ResultField &result : step.results)
    mentioned.insert(result.variable);
}

/// Whether the tab only names constants, classes and functions that no other code changes. It can then run
/// for each row at no cost, and leaves the step free to use all cores.
static bool onlyDefines(const Script &tab, const ScriptStep &step) {
  std::set<std::string> names = variablesDeclaredIn(tab.tree);
  bool holds = true;
  for (const Node &statement : tab.tree.children) {
    if (statement.kind == Syntax::Declaration) {
      names.insert(statement[0].text);
      continue;
    }
    walk(statement, [&](const Node &inner) {
      using enum Syntax;
      bool isClass = inner.isName("java") || inner.isName("Packages") || inner.isName("org");
      holds &= inner.kind == Name
                   ? isClass || names.contains(inner.text)
                   : std::set{Empty, Variables, Declarator, Number, String, Keyword, Member, Unary, Binary}
                         .contains(inner.kind);
      return true;
    });
  }
  for (const FieldMeta &field : step.input)
    holds &= !names.contains(field.name);
  for (const std::unique_ptr<Script> &other : step.tabs)
    walk(other->tree, [&](const Node &inner) {
      using enum Syntax;
      bool declares = other.get() != &tab && (inner.kind == Declarator || inner.kind == Declaration);
      if (declares || std::set{Assign, Prefix, Postfix, ForIn, ForEach}.contains(inner.kind))
        holds &= inner[0].kind == Member || (!names.contains(inner[0].text) && inner[0].kind != Array);
      return true;
    });
  return holds;
}

void Compiler::run() {
  bool repeatsStart = step.start && onlyDefines(*step.start, step);
  if ((step.start && !repeatsStart) || step.end || facts.keepsState)
    facts.learn(facts.countsRows);
  // Until a row is emitted, these decide the layout of the output.
  if (usesRow())
    for (size_t i = 0; i < step.input.size(); ++i)
      output[i].lazySource = nullptr;

  auto body = [&] {
    globalFrame.block = &b.currentBlock();
    reaches([&] {
      increment(rowsRead);
      bindFields();
      if (step.start) {
        blamed = {&step.start->tree, step.start};
        branch(repeatsStart ? b.boolean(true) : equal(read(global(rowsRead)), number(1), true),
               [&] { runStartScript(); });
        blamed = {};
        // Kettle sets the fields again after the start script.
        if (!repeatsStart)
          bindFields();
      }
      if (step.isJobEntry)
        assign(global("#outcome"), boolean(false));
      runScript(step.main);
      obeyStatus([&] { emitResults(); });
    });
  };
  if (isFinal)
    b.guard(scriptErrorCode, body);
  else
    body();

  if (step.end)
    b.atFinish([&] {
      globalFrame.block = &b.currentBlock();
      environment.clear();
      std::erase_if(variables, [](const auto &entry) { return entry.second.storage.home != nullptr; });
      blamed = {&step.end->tree, step.end};
      reaches([&] { branch(toBoolean(read(global(rowsRead))), [&] { runScript(step.end); }); });
    });
  b.row.fields.clear();
  for (const FieldMeta &meta : output)
    b.row.fields.push_back({meta});
  b.emitNothing();
}

void Compiler::runStartScript() {
  if (!b.step.hasErrorHop())
    return runScript(step.start);
  // Later rows would run without what it defines, so the error hop must not take its failure.
  Override own(node, step.start);
  attempt([&] { runScript(step.start); },
          [&](Ref error) {
            b.call("run.stop",
                   {b.integer(static_cast<int64_t>(Severity::Fatal)), call("error.message", {error})});
            throw Unreachable();
          });
}

bool Compiler::usesRow() const {
  return step.isCompatible || mentioned.contains("row") || mentioned.contains("createRowCopy");
}

void Compiler::increment(const std::string &counter) {
  if (facts.countsRows && (counter == rowsRead || facts.variables[global(counter)].carriedAt))
    assign(global(counter), add(read(global(counter)), number(1)));
}

JsValue Compiler::fieldValue(size_t index, bool asJava) {
  Field field = materialize(b, input.fields[index]);
  Type type = field.meta.type;
  if (type == Type::Void)
    return of(nullShape);
  JsValue value = fromJava({&java::fieldType(type), field.value}, false);
  if (!asJava && (type == Type::String || type == Type::Boolean))
    value = of((type == Type::String ? stringShape : booleanShape) | wrapperBit, field.value);
  else if (!asJava && type == Type::Number)
    value = of(numberShape | wrapperBit, field.value);
  else if (!asJava && (type == Type::Integer || type == Type::BigNumber))
    value = of(numberShape | wrapperBit,
               call(type == Type::Integer ? "integer.to_number" : "big.to_number", {field.value}));
  Ref row = facts.countsRows ? read(global(rowsRead)).whole() : b.integer(0);
  value.parts[JsValue::TagSlot] =
      call("js.field_tag", {b.integer(value.shape()), b.integer(static_cast<int64_t>(index)), row});
  return orNull(value);
}

void Compiler::bindFields() {
  for (size_t i = 0; i < input.fields.size(); ++i) {
    const FieldMeta &meta = step.input[i];
    if (usesRow())
      input.fields[i] = materialize(b, input.fields[i]);
    bool isBound = mentioned.contains(meta.name) && step.binds(meta);
    if (step.isCompatible && (isBound || mentioned.contains("row"))) {
      Override own(node, &meta);
      compatibleValues[i] =
          callLibrary("fieldAsValue", undefined(),
                      {fieldValue(i, meta.type == Type::Integer || meta.type == Type::BigNumber),
                       host(std::string(kettleTypeName(meta.type)) + " type"), string(meta.name),
                       number(meta.length), number(meta.precision)});
    }
    if (!isBound)
      continue;
    assign(global(meta.name), step.isCompatible ? compatibleValues[i] : fieldValue(i, false));
    if (isFinal && !step.isCompatible && meta.length > 15 && meta.precision <= 0 &&
        (meta.type == Type::Integer || meta.type == Type::BigNumber))
      step.main->setting.warning(
          "script-large-integer",
          fmt::format("reads field `{}` of up to {} digits, but a script's numbers are exact only up to 15",
                      meta.name, meta.length));
  }
  if (step.isJobEntry || !usesRow())
    return;
  if (mentioned.contains("createRowCopy") || !step.isCompatible) {
    JsValue array = newTable(Kind::Array, {.name = "row", .isTuple = true});
    for (size_t i = 0; i < std::max(output.size(), input.fields.size()); ++i)
      setItem(array, number(static_cast<double>(i)),
              i < input.fields.size() ? fieldValue(i, true) : of(nullShape));
    assign(global("#row"), array);
  }
  // A field of that name hides it.
  if (std::ranges::count(step.input, "row", &FieldMeta::name) == 0)
    assign(global("row"), step.isCompatible ? host("Row") : read(global("#row")));
}

void Compiler::obeyStatus(Code emit) {
  VariableId variable = global("trans_Status");
  if (step.isJobEntry || facts.variables[variable].ever.all.empty())
    return emit();
  JsValue status = read(variable);
  auto isMissing = [](Shape shape) { return shape == missingShape; };
  auto given = [&] {
    return whole(toInteger(narrow(status, [&](Shape shape) { return !isMissing(shape); })));
  };
  if (status.shapes.has(missingShape)) {
    // Kettle looks for the variable only once, after the first row.
    VariableId heeded = global("#whether trans_Status counts");
    branch(equal(read(heeded), number(0), true), [&] {
      assign(heeded, choose(test(status, isMissing), [&] { return number(-1); }, [&] { return number(1); }));
    });
    status = choose(equal(read(heeded), number(1), true), given, [&] { return number(0); });
  } else {
    status = given();
  }
  auto stopIf = [&](int code, Severity severity, std::string_view message) {
    branch(equal(status, number(code), true),
           [&] { b.call("run.stop", {b.integer(static_cast<int64_t>(severity)), b.string(message)}); });
  };
  stopIf(-1, Severity::Stop, "");
  stopIf(-2, Severity::StopWithError, "the script set trans_Status to ERROR_TRANSFORMATION");
  branch(equal(status, number(0), true), emit);
}

Row Compiler::rowFrom(const JsValue &array, const Layout &layout) {
  Row row;
  for (const FieldMeta &meta : layout) {
    JsValue item = getMember(array, number(static_cast<double>(row.fields.size())));
    row.fields.push_back({meta, dispatchTo(meta.storedType(), item, [&](const JsValue &single) {
                            return isNullish(single.shape()) ? b.null(meta.storedType())
                                                             : toField(single, meta);
                          })});
  }
  return row;
}

void Compiler::emitResults() {
  if (step.isJobEntry)
    return emit({{{output.front(), toBoolean(read(global("#outcome")))}}});
  Row row = input;
  if (usesRow() && !step.isCompatible)
    if (JsValue array = read(global("#row")); facts[array.shape()].isChanged)
      row = rowFrom(array, input.layout());
  row.fields.resize(output.size());
  for (const ResultField &result : step.results) {
    Override own(node, &result);
    Override place(resultPlace, result.setting["name"].location());
    JsValue value = read(global(result.variable));
    if (isFinal && value.is(missingShape))
      result.setting["name"].warning(
          "script-unknown-name",
          fmt::format("has a result `{}` that its script never sets", result.variable));
    auto exists = [](Shape shape) { return shape != missingShape; };
    branch(test(value, exists), {},
           [&] { raise("", fmt::format("the script has set no variable `{}`", result.variable)); });
    row.fields[result.position].value = toField(narrow(value, exists), output[result.position]);
  }
  for (const auto &[position, value] : compatibleValues)
    if (const FieldMeta &meta = output[position]; meta.type == step.input[position].type)
      row.fields[position].value =
          toField(callLibrary("asField", value, {string(kettleTypeName(meta.type))}), meta);
  for (size_t i = 0; i < output.size(); ++i)
    row.fields[i].meta = output[i];
  emit(row);
}

void Compiler::emit(const Row &row) {
  b.emitRow(row);
  increment(rowsWritten);
}

JsValue Compiler::amongFields(const JsValue &index, size_t count, FunctionRef<JsValue(size_t)> code) {
  JsValue position = whole(toInteger(index));
  auto tryFrom = [&](auto &self, size_t i) -> JsValue {
    if (i == count)
      return of(nullShape);
    return choose(
        equal(position, number(static_cast<double>(i)), true), [&] { return code(i); },
        [&] { return self(self, i + 1); });
  };
  return tryFrom(tryFrom, 0);
}

JsValue Compiler::callRowIntrinsic(const std::string &name, const Arguments &arguments) {
  if (name == "$inputSize" || name == "$outputSize")
    return number(static_cast<double>(name == "$inputSize" ? step.input.size() : output.size()));
  if (name == "$rowsRead" || name == "$rowsWritten") {
    facts.learn(facts.countsRows);
    VariableId counter = global(name == "$rowsRead" ? rowsRead : rowsWritten);
    facts.learn(facts.variables[counter].ever, number(0).shapes);
    return read(counter);
  }
  if (name == "$copyRow") {
    JsValue row = narrow(read(global("#row")), isTable);
    Shape copy = facts.shapeOf(Kind::Array, Type::Object, place(), {.isTuple = true});
    facts.learn(facts[copy].items, facts[row.shape()].items);
    for (const auto &[key, shapes] : facts[row.shape()].named)
      facts.learn(facts[copy].named[key], shapes);
    return of(copy, call("js.slice_array", {row.payload(), b.integer(0), b.integer(INT32_MAX)}));
  }
  if (name == "$putRow") {
    emit(rowFrom(arguments[0], output));
  } else if (name == "$putError") {
    if (!b.step.hasErrorHop())
      raise("InternalError", "putError needs an error hop");
    auto text = [&](size_t i) { return toField(arguments[i], {}); };
    Row rejected = rowFrom(arguments[0], input.layout());
    Rejection why{toInteger(arguments[1]), text(2), text(3), text(4)};
    if (isFinal)
      b.reject(rejected, why);
  } else if (name == "$loadTab") {
    auto tab = std::ranges::find_if(
        step.tabs, [&](const auto &each) { return each->name == constantText(arguments[0]); });
    if (tab == step.tabs.end() || !(*tab)->tree.isPresent() || tab->get() == globalFrame.script)
      refuse("LoadScriptFromTab with a name that is no other tab's");
    runScript(tab->get());
  } else if (name == "$compatibleValue") {
    return amongFields(arguments[0], compatibleValues.size(), [&](size_t i) { return compatibleValues[i]; });
  } else {
    // The fields of the input are numbered first, then those of the output.
    return amongFields(arguments[0], step.input.size() + output.size(), [&](size_t i) {
      FieldMeta meta = i < step.input.size() ? step.input[i] : output[i - step.input.size()];
      meta.lazySource = nullptr;
      if (name == "$fieldText")
        return orNull(of(stringShape, valueAs(b, {meta, toField(arguments[1], meta)}, Type::String)));
      if (name == "$fieldName" || name == "$fieldType")
        return string(name == "$fieldName" ? meta.name : kettleTypeName(meta.type));
      return number(name == "$fieldLength" ? meta.length : meta.precision);
    });
  }
  return undefined();
}

} // namespace ktrc::frontend::js
