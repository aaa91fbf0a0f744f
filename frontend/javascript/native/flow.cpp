// Control flow, which also carries along what is known of each variable.
#include "frontend/javascript/native/compiler.h"
#include "ir/analysis.h"
#include "ir/passes/rewrite.h"
#include "runtime/engine/operator.h"

#include <algorithm>

namespace ktrc::frontend::js {

bool Compiler::reaches(Code code) {
  try {
    if (code)
      code();
    return true;
  } catch (const Unreachable &) {
    return false;
  }
}

void Compiler::joinInto(std::optional<Environment> &joined) {
  if (!joined) {
    joined = environment;
    return;
  }
  for (const auto &entry : environment)
    joined->try_emplace(entry.first);
  for (auto &[id, binding] : *joined) {
    auto found = environment.find(id);
    const Binding *other = found == environment.end() ? nullptr : found->second.get();
    if (binding.get() == other)
      continue;
    Binding both;
    for (const Binding *side : {binding.get(), other}) {
      both.isCarried |= !side || side->isCarried;
      if (side)
        both.shapes.add(side->shapes);
    }
    binding = std::make_shared<Binding>(std::move(both));
  }
}

void Compiler::fork(FunctionRef<void(std::optional<Environment> &)> code) {
  Ref firstInner = b.boolean(false);
  std::optional<Environment> joined;
  code(joined);
  resume(std::move(joined), firstInner);
}

void Compiler::resume(std::optional<Environment> joined, Ref firstInner) {
  if (!joined)
    throw Unreachable();
  environment = std::move(*joined);
  auto isInner = [&](const auto &part) { return part.second > firstInner && !b.constantValue(part.second); };
  for (auto &[id, binding] : environment)
    if (binding->value && std::ranges::any_of(binding->value->parts, isInner))
      binding = std::make_shared<Binding>(Binding{binding->shapes});
}

void Compiler::branch(Ref condition, Code then, Code otherwise) {
  if (std::optional<Value> known = b.constantValue(condition)) {
    if (Code taken = !known->isNull() && known->integer ? then : otherwise)
      taken();
    return;
  }
  fork([&](std::optional<Environment> &joined) {
    Environment before = environment;
    auto arm = [&](Code code) {
      if (reaches(code))
        joinInto(joined);
    };
    b.when(condition, [&] { arm(then); }, [&] { environment = std::move(before), arm(otherwise); });
  });
}

JsValue Compiler::choose(Ref condition, Expression then, Expression otherwise) {
  if (std::optional<Value> known = b.constantValue(condition))
    return !known->isNull() && known->integer ? then() : otherwise();
  Merge merge{.storage = {.home = &b.currentBlock()}};
  auto keep = [&](const JsValue &value) { merge.shapes.add(store(merge.storage, value)); };
  branch(condition, [&] { keep(then()); }, [&] { keep(otherwise()); });
  return load(merge.storage, merge.shapes);
}

JsValue Compiler::dispatch(const JsValue &value, FunctionRef<JsValue(const JsValue &)> rule) {
  if (value.isSingle())
    return rule(value);
  // Nulls sort first, and are the least likely.
  auto isLast = [&](Shape shape) { return shape == *value.shapes.all.rbegin(); };
  return choose(
      test(value, isLast), [&] { return rule(narrow(value, isLast)); },
      [&] { return dispatch(narrow(value, [&](Shape shape) { return !isLast(shape); }), rule); });
}

Ref Compiler::dispatchTo(Type type, const JsValue &value, FunctionRef<Ref(const JsValue &)> rule) {
  Shape carrier = makeShape(Kind::Host, type);
  return dispatch(value, [&](const JsValue &single) { return of(carrier, rule(single)); }).payload();
}

void Compiler::withExit(FunctionRef<void(Exit &)> code) {
  Ref firstInner = b.boolean(false);
  Exit exit{.finally = finally};
  bool fallsOut = false;
  b.block([&](ir::Label label) {
    exit.label = label;
    fallsOut = reaches([&] { code(exit); });
  });
  if (!exit.environment) {
    // With no jump the code stays in line, where its values remain in scope and a batch may be cut.
    ir::Block inner = std::move(b.currentBlock().back().blocks[0]);
    b.currentBlock().pop_back();
    ir::moveAppend(b.currentBlock(), std::move(inner));
    if (!fallsOut)
      throw Unreachable();
    return;
  }
  if (fallsOut)
    joinInto(exit.environment);
  resume(std::move(exit.environment), firstInner);
}

void Compiler::jump(Exit &exit) {
  Exit *next = &exit;
  if (exit.finally != finally) {
    finally->destinations.push_back(&exit);
    b.set(finally->chosen, b.integer(std::ssize(finally->destinations)));
    next = finally->start;
  }
  joinInto(next->environment);
  b.leave(next->label);
  throw Unreachable();
}

void Compiler::allowFor(const Writes &writes) {
  for (const auto &[id, shapes] : writes) {
    auto found = environment.find(id);
    Binding widened{.shapes = shapes, .isCarried = found == environment.end() || found->second->isCarried};
    if (found != environment.end())
      widened.shapes.add(found->second->shapes);
    environment[id] = std::make_shared<Binding>(std::move(widened));
  }
}

void Compiler::loop(Code code) {
  Writes &writes = facts.writes[place()];
  allowFor(writes);
  Override deeper(loopDepth, loopDepth + 1);
  recorders.push_back(&writes);
  b.loop([&](ir::Label) { reaches(code); });
  recorders.pop_back();
  throw Unreachable();
}

void Compiler::attempt(Code code, FunctionRef<void(Ref)> handler) {
  Writes &writes = facts.writes[place()];
  fork([&](std::optional<Environment> &joined) {
    Environment before = environment;
    b.attempt(
        [&] {
          recorders.push_back(&writes);
          if (reaches(code))
            joinInto(joined);
          recorders.pop_back();
        },
        [&](Ref error) {
          environment = std::move(before);
          allowFor(writes);
          if (reaches([&] { handler(error); }))
            joinInto(joined);
        });
  });
}

/// A handler would hide these from the passes that dissolve objects and digest many rows at once.
static bool isBetterLeftBare(const ir::Block &block) {
  bool found = false;
  ir::walk(block, [&](const ir::Instruction &instruction) {
    const Builtin *builtin = instruction.builtin;
    found |= builtin && (builtin->name.starts_with("struct_") || findOperatorKind(builtin->name));
  });
  return found;
}

Ref Compiler::located(FunctionRef<Ref()> code) {
  ir::Block block;
  Ref result = Ref::None;
  b.appendTo(block, [&] { result = code(); });
  if (catchDepth > 0 || !ir::canFail(block) || isBetterLeftBare(block)) {
    ir::moveAppend(b.currentBlock(), std::move(block));
    return result;
  }
  Ref kept = result == Ref::None ? result : b.variable(b.null(b.typeOf(result)));
  b.attempt(
      [&] {
        b.currentBlock() = std::move(block);
        if (kept != Ref::None)
          b.set(kept, result);
      },
      [&](Ref error) { b.call("js.rethrow_at", {error, b.string(linePhrase())}); });
  return kept == Ref::None ? kept : b.get(kept);
}

void Compiler::raise(std::string_view kind, Ref message) {
  if (catchDepth == 0)
    message = call("string.concat",
                   {b.string(linePhrase() + (kind.empty() ? "" : std::string(kind) + ": ")), message});
  b.call("js.throw", {b.string(kind), message});
  throw Unreachable();
}

void Compiler::refuse(std::string what) { throw Obstacle{location(), std::move(what)}; }

void Compiler::warn(std::string_view id, std::string_view message) {
  if (isFinal && frame->script)
    b.step.settings().diagnostics().warning(location(), id, message);
}

Location Compiler::location() const {
  if (resultPlace)
    return *resultPlace;
  return blamed.first ? blamed.second->locationOf(*blamed.first) : b.step.settings().location();
}

std::string Compiler::linePhrase() const {
  return blamed.first ? fmt::format("line {} of `{}`: ", blamed.first->line, blamed.second->name) : "";
}

} // namespace ktrc::frontend::js
