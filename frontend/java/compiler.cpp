// Compiler: its entry points, and the repeated walks that settle its facts.
#include "frontend/java/compiler.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace ktrc::frontend::janino {

Location locationOf(Position position) {
  const Setting &setting = *position.source->setting;
  bool isAsWritten = position.source->text == setting.text() && !position.source->text.empty();
  return isAsWritten ? setting.locationOfByte(std::min(position.offset, position.source->text.size() - 1))
                     : setting.location();
}

bool reportingErrors(FunctionRef<void()> code) {
  try {
    code();
    return true;
  } catch (const CompileError &error) {
    const Source &source = *error.position.source;
    if (!source.setting)
      throw std::logic_error(fmt::format("line {} of the Java library: {}",
                                         source.lineOf(error.position.offset), error.message));
    source.setting->diagnostics().error(locationOf(error.position), error.id,
                                        "has Java that cannot be compiled: " + error.message);
    return false;
  }
}

bool settle(Step &step, const Layout &input, Facts &facts, Step::StageCode code,
            FunctionRef<void(const ir::Stage &, const ir::ValueTable &)> inspect) {
  return reportingErrors([&] {
    while (!facts.isSettled) {
      size_t boxedBefore = facts.boxedRows.size() + facts.eagerFields.size();
      ir::Transformation scratch;
      ir::Node node;
      StageBuilder b(step, scratch, node, input);
      code(b);
      if (std::exchange(facts.isRevised, false)) {
        facts.boxedRows.clear();
        facts.eagerFields.clear();
      } else if (facts.boxedRows.size() + facts.eagerFields.size() == boxedBefore) {
        if (inspect)
          inspect(node.stage, scratch.values);
        facts.isSettled = true;
      }
    }
  });
}

Compiler::Compiler(StageBuilder &b, Program &program, Facts &facts, Host *host)
    : b(b), program(program), facts(facts), host(host) {
  if (host)
    line = b.sharedVariable(Type::String);
}

void Compiler::fail(std::string message, std::string_view id) const {
  throw CompileError{position, std::move(message), id};
}

void Compiler::warn(std::string_view id, std::string_view message) const {
  if (facts.isSettled)
    position.source->setting->diagnostics().warning(locationOf(position), id, message);
}

void Compiler::within(Frame &entered, Code code) {
  entered.caller = std::exchange(frame, &entered);
  Position outer = position;
  code();
  frame = entered.caller;
  if (outer.source)
    position = outer;
}

void Compiler::pointAt(const Node &node) {
  if (!frame->owner->isLibrary())
    position = {frame->owner->source, node.offset};
}

void Compiler::markLine() {
  if (line != Ref::None && !frame->owner->isLibrary())
    b.set(line, b.string(fmt::format("line {} of {}", position.source->lineOf(position.offset),
                                     position.source->name)));
}

Ref Compiler::describeFailure(Ref error) { return b.call("java.describe_failure", {error, b.get(line)}); }
void Compiler::failAtLine(Ref error) { b.call("run.fail", {describeFailure(error)}); }

bool Compiler::usesLocals(const Node &statement) const {
  return std::ranges::any_of(frame->locals, [&](const Local &local) {
    return frame->owner->source->mentions(local.name, statement.offset, statement.end);
  });
}

Operand Compiler::evaluateSource(const Class &scope,
                                 const std::vector<std::pair<std::string, Operand>> &variables) {
  Frame top{&scope};
  const Source &source = *scope.source;
  for (const auto &[name, value] : variables) {
    Local &local = top.locals.emplace_back(Local{nullptr, name, value});
    if (source.assigns(name, 0, source.text.size()))
      local.variable = makeVariable(value.value);
  }
  Operand result;
  within(top, [&] {
    result = evaluate(source.expression);
    if (result.type->storage == Type::Void)
      fail("the expression gives no value");
  });
  return result;
}

void Compiler::writeBody(const java::Member &method, const Operands &arguments, const Returning &returning,
                         FunctionRef<bool(const Node &)> intercept) {
  const MethodSyntax &syntax = *program.syntaxOf(method);
  Frame entered{program.classOf(*method.owner), {}, &syntax, method.result, returning};
  auto next = arguments.begin();
  if (!method.isStatic)
    entered.self = *next++;
  if (syntax.returnsEarly && method.result->storage != Type::Void)
    entered.delayedResult = b.variable(b.null(method.result->storage));
  within(entered, [&] {
    for (const Node &parameter : syntax.parameters)
      declare(parameter, *next++);
    for (const Node &statement : syntax.body.children)
      if (isReachable && !(intercept && intercept(statement)))
        run(statement);
    if (!isReachable)
      return;
    pointAt({.offset = syntax.body.end});
    if (method.result->storage != Type::Void)
      fail(fmt::format("`{}` can end without returning a value", syntax.name));
    returning({method.result});
  });
  isReachable = true;
}

void Compiler::writeAlone(const java::Member &method, const Node &statement, const Returning &returning) {
  Frame entered{program.classOf(*method.owner), {}, program.syntaxOf(method), method.result, returning};
  entered.delayedResult = b.variable(b.null(method.result->storage));
  within(entered, [&] { run(statement); });
  isReachable = true;
}

Operand Compiler::inlineMethod(const java::Member &method, Operands arguments) {
  Operand result = defaultOf(*method.result);
  if (!program.syntaxOf(method)->returnsEarly) {
    writeBody(method, arguments, [&](Operand value) { result = std::move(value); });
    return result;
  }
  Ref cell = result.value == Ref::None ? Ref::None : b.variable(result.value);
  b.block([&](ir::Label end) {
    nested([&] {
      writeBody(method, arguments, [&](const Operand &value) {
        if (cell != Ref::None)
          b.set(cell, plain(value));
        b.leave(end);
      });
    });
  });
  return {method.result, cell == Ref::None ? cell : b.get(cell)};
}

void Compiler::declareFields() {
  for (const Class &each : program.classes)
    for (const ClassField &field : each.fields)
      if (field.modifiers.isStatic && !(each.isLibrary() && field.modifiers.isFinal))
        variableOf(field);
}

void Compiler::inSetup(Code code, FunctionRef<void(Ref)> onFailure) {
  isInSetup = true;
  b.inSetup([&] {
    b.set(line, b.string("the class"));
    b.attempt(
        [&] {
          nested([&] {
            setupDepth = depth;
            code();
            setupDepth = -1;
          });
        },
        onFailure);
  });
  isInSetup = false;
  isReachable = true;
}

void Compiler::initialiseFields() {
  // The library first and the step last, with nested classes before those around them.
  std::vector<const Class *> order;
  for (const Class &each : program.classes)
    order.push_back(&each);
  std::ranges::stable_sort(order, {}, [](const Class *each) {
    return each->isLibrary() ? 0 : each->outer ? 1 : each->isStep ? 3 : 2;
  });
  for (const Class *each : order) {
    Frame entered{each};
    within(entered, [&] {
      runInitialisers(*each, true);
      if (each->isStep)
        runInitialisers(*each, false);
    });
  }
}

} // namespace ktrc::frontend::janino
