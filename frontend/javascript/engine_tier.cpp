// Lowers a script to a stage that hands each row to the embedded engine, in runtime/quickjs. Only the fields
// that the script can reach go there and back; the others pass it by.
#include "frontend/javascript/engine/independence.h"
#include "frontend/javascript/engine/prelude.h"
#include "frontend/lowering/values.h"
#include "frontend/project.h"
#include "runtime/quickjs/compile.h"
#include "runtime/quickjs/rewrite.h"

#include <algorithm>

namespace ktrc::frontend::js {
namespace {

using ir::Ref;

Location locationOfLine(const Script &tab, size_t line) {
  size_t offset = 0;
  for (size_t end; line > 1 && (end = tab.source.find('\n', offset)) != std::string::npos; --line)
    offset = end + 1;
  return tab.setting.locationOfByte(offset);
}

class EngineStage {
public:
  EngineStage(Step &step, const ScriptStep &script) : step(step), script(script), usage(script) {
    chooseFields();
    compile(script.start, quickjs::Runs::Once);
    compile(script.main, quickjs::Runs::EachRow);
    compile(script.end, quickjs::Runs::Once);
    for (std::string &prelude : compilePrelude(step.project(), script, usage, passed, usesXml))
      code.push_back(std::move(prelude));
  }

  void write(StageBuilder &b, bool isParallel) {
    Ref loaded = b.once([&] {
      std::vector<Ref> arguments = {b.currentStep(), b.settings(settings())};
      for (const std::string &piece : code)
        arguments.push_back(b.constant(Type::Binary, Value::ofText(piece)));
      return b.call("engine.load", arguments);
    });
    b.guard(scriptErrorCode, [&] {
      std::vector<Ref> arguments = {loaded};
      for (size_t i = 0; i < passed.size(); ++i) {
        const Field &field = b.input.fields[passed[i]];
        arguments.push_back(isPassedAsText(i) ? field.value : materialize(b, field).value);
      }
      deliver(b, b.call(isParallel ? "engine.run" : "engine.run_in_order", arguments), true);
    });
    if (script.end && !isParallel)
      b.atFinish([&] { deliver(b, b.call("engine.finish", {loaded}), putsRows); });
  }

private:
  void chooseFields() {
    auto uses = [&](const char *name) {
      return script.isCompatible ? usage.shows(name) : usage.mentions(name);
    };
    putsRows = !script.isJobEntry && uses("putRow");
    putsErrors = !script.isJobEntry && uses("putError");
    bindsRow = putsRows || putsErrors || uses("row") || uses("createRowCopy");
    changesRow = bindsRow && usage.changesRow();
    // Hidden code seldom looks at the row, which is then no reason to convert its lazy fields.
    keepsLazy = !script.isCompatible && !usage.shows("row") && !usage.shows("createRowCopy");
    for (size_t position = 0; bindsRow && position < script.input.size(); ++position)
      passed.push_back(position);
    rowWidth = passed.size();
    for (size_t position = 0; position < script.input.size(); ++position)
      if (isBound(script.input[position]) && (!bindsRow || staysLazy(position)))
        passed.push_back(position);
    for (size_t position = 0; position < script.output.size(); ++position)
      if (script.isJobEntry || putsRows || changesRow || resultAt(position) ||
          (script.isCompatible && std::ranges::count(passed, position)))
        made.push_back(position);
  }

  /// Whether the row holds the field's text in place of its value.
  bool staysLazy(size_t position) const {
    return keepsLazy && position < rowWidth && script.input[position].lazySource;
  }
  bool isPassedAsText(size_t index) const { return index < rowWidth && staysLazy(index); }

  const ResultField *resultAt(size_t position) const {
    auto found =
        std::ranges::find(script.results.rbegin(), script.results.rend(), position, &ResultField::position);
    return found == script.results.rend() ? nullptr : &*found;
  }

  bool isBound(const FieldMeta &field) const {
    return script.binds(field) && (usage.mentions(field.name) || isResult(field.name));
  }
  bool isResult(const std::string &name) const {
    return std::ranges::count(script.results, name, &ResultField::variable);
  }

  void compile(const Script *tab, quickjs::Runs runs) {
    std::string &bytecode = code.emplace_back();
    if (!tab)
      return;
    checkJavaUses(*tab, usage);
    std::string name = tab->name.empty() ? "script" : tab->name;
    quickjs::Rewritten standard = quickjs::rewrite(tab->source, name, runs);
    usesXml |= standard.usesXml;
    usesRowLiterals |= standard.usesRowLiterals;
    try {
      bytecode = quickjs::compile(standard.source, name);
    } catch (const quickjs::CompileError &error) {
      tab->setting.diagnostics().error(locationOfLine(*tab, error.line), "script-syntax",
                                       "has a syntax error: " + error.message);
    }
  }

  static FieldMeta converted(FieldMeta meta) {
    if (meta.lazySource)
      meta.formerLazyMask = std::exchange(meta.lazySource, nullptr)->mask;
    return meta;
  }
  FieldMeta outputAt(size_t position) const {
    return staysLazy(position) ? script.output[position] : converted(script.output[position]);
  }

  Attr settings() const {
    Attr inputs = Attr::list(), outputs = Attr::list();
    for (size_t i = 0; i < passed.size(); ++i) {
      FieldMeta field = isPassedAsText(i) ? script.input[passed[i]] : converted(script.input[passed[i]]);
      inputs.add(Attr::dict({{"name", field.name},
                             {"type", typeName(field.storedType())},
                             {"bound", isBound(field) && !field.lazySource},
                             {"primitive", !usage.seesWrapper(field.name)}}));
    }
    for (size_t position : made) {
      Attr output = Attr::dict(
          {{"name", script.output[position].name}, {"type", typeName(outputAt(position).storedType())}});
      if (const ResultField *result = resultAt(position))
        output.set("variable", result->variable);
      else
        output.set("source", std::ranges::find(passed, position) - passed.begin());
      outputs.add(std::move(output));
    }
    return Attr::dict({{"inputs", inputs},
                       {"outputs", outputs},
                       {"compatible", script.isCompatible},
                       {"jobEntry", script.isJobEntry},
                       {"bindsRow", bindsRow},
                       {"rowWidth", rowWidth},
                       {"putsRows", putsRows},
                       {"putsErrors", putsErrors && step.hasErrorHop()},
                       {"changesRow", changesRow},
                       {"rowLiterals", usesRowLiterals}});
  }

  static Field cellOf(StageBuilder &b, FieldMeta meta, Ref outcome, bool rejected, Ref index, size_t column) {
    Ref value = b.callAs(meta.storedType(), "engine.cell",
                         {outcome, b.boolean(rejected), index, b.integer(static_cast<int64_t>(column))});
    return {std::move(meta), value};
  }

  /// Sends on what the script has made, and then fails if it did.
  void deliver(StageBuilder &b, Ref outcome, bool mayPassRows) {
    if (mayPassRows)
      b.repeat(b.call("engine.row_count", {outcome, b.boolean(false)}), [&](Ref index) {
        Row row = b.input;
        row.fields.resize(script.output.size());
        for (size_t column = 0; column < made.size(); ++column)
          row.fields[made[column]] = cellOf(b, outputAt(made[column]), outcome, false, index, column);
        b.emitRow(row);
      });
    if (putsErrors && step.hasErrorHop())
      b.repeat(b.call("engine.row_count", {outcome, b.boolean(true)}),
               [&](Ref index) { reject(b, outcome, index); });
    b.call("engine.raise", {outcome});
  }

  void reject(StageBuilder &b, Ref outcome, Ref index) {
    Row row;
    for (const FieldMeta &meta : script.input) {
      size_t position = row.fields.size();
      Field field = cellOf(b, staysLazy(position) ? meta : converted(meta), outcome, true, index, position);
      // The hop also carries rows that failed, whose lazy fields are still text.
      row.fields.push_back(
          {meta, meta.lazySource && !field.meta.lazySource ? valueAs(b, field, Type::String) : field.value});
    }
    auto detail = [&](size_t offset, Type type) {
      return cellOf(b, {.type = type}, outcome, true, index, row.fields.size() + offset).value;
    };
    b.reject(row, {detail(0, Type::Integer), detail(1, Type::String), detail(2, Type::String),
                   detail(3, Type::String)});
  }

  Step &step;
  const ScriptStep &script;
  Usage usage;
  bool putsRows, putsErrors, bindsRow, changesRow, keepsLazy;
  bool usesXml = false;
  bool usesRowLiterals = false;
  /// The positions of the input fields that the engine gets, and of the output fields that it gives.
  std::vector<size_t> passed;
  std::vector<size_t> made;
  /// How many of the passed fields make up `row`: all of the input, or none.
  size_t rowWidth = 0;
  std::vector<std::string> code;
};

} // namespace

void checkOnEngine(Step &step, const ScriptStep &script) { EngineStage unused(step, script); }

Rows lowerOnEngine(Step &step, const Rows &rows, const ScriptStep &script, const Obstacle &) {
  bool isParallel = false;
  if (script.main && !script.isJobEntry) {
    std::optional<Obstacle> dependence = findDependenceBetweenRows(script);
    if (dependence)
      step.project().remark(step.name(), dependence->location,
                            "runs on one thread, because of " + dependence->what);
    isParallel = !dependence;
  }
  EngineStage stage(step, script);
  return step.map(rows, [&](StageBuilder &b) { stage.write(b, isParallel); });
}

} // namespace ktrc::frontend::js
