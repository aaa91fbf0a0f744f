// Compiler: statements.
#include "frontend/java/compiler.h"
#include "frontend/java/promotion.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace ktrc::frontend::janino {

void Compiler::scoped(Code code) {
  size_t count = frame->locals.size();
  code();
  frame->locals.resize(count);
}

void Compiler::runAll(std::span<const Node> statements) {
  for (const Node &statement : statements)
    if (isReachable)
      run(statement);
}

void Compiler::run(const Node &node) {
  if (node.isEmpty())
    return;
  pointAt(node);
  if (node.kind != Kind::Block && node.kind != Kind::Sequence)
    markLine();
  switch (node.kind) {
  case Kind::Block:
    return scoped([&] { runAll(node.children); });
  case Kind::Sequence:
    return runAll(node.children);
  case Kind::Declare:
    return runDeclare(node);
  case Kind::LocalClass:
    localClass(*node.body);
    return;
  case Kind::If:
    return when(
        condition(evaluate(node[0])), [&] { scoped([&] { run(node[1]); }); },
        [&] { scoped([&] { run(node[2]); }); });
  case Kind::Loop:
    return runLoop(
        node, [&] { return node[0].isEmpty() ? b.boolean(true) : condition(evaluate(node[0])); },
        [&] { run(node[1]); }, [&] { run(node[2]); });
  case Kind::ForEach:
    return runForEach(node);
  case Kind::Switch:
    return runSwitch(node);
  case Kind::Labelled: {
    const Node &inner = node[0];
    // A `for` is a block that ends in its loop, and starts where that does.
    bool isLoop = inner.kind == Kind::Loop || inner.kind == Kind::ForEach ||
                  (inner.kind == Kind::Block && !inner.children.empty() &&
                   inner.children.back().offset == inner.offset);
    if (!isLoop)
      return breakable({{node.text}}, [&] { run(inner); });
    frame->pendingLabels.push_back(node.text);
    return run(inner);
  }
  case Kind::Break:
  case Kind::Continue:
    return runJump(node);
  case Kind::Return:
    return runReturn(node);
  case Kind::Throw:
    b.call("java.throw", {evaluateAs(node[0], java::type("Throwable")).value});
    isReachable = false;
    return;
  case Kind::Try:
    return node[1].isEmpty() ? runCatching(node) : runFinally(node);
  default:
    evaluate(node);
  }
}

void Compiler::runDeclare(const Node &node) {
  const JavaType &type = typeOf(node.type);
  if (type.storage == Type::Void)
    fail("a variable cannot be void");
  Operand value = node[0].isEmpty() ? defaultOf(type) : evaluateAs(node[0], type);
  Local *earlier = findLocal(node.text);
  if (earlier && earlier->declaration == &node)
    placeOf(*earlier).write(value);
  else
    declare(node, value);
}

void Compiler::breakable(Exit exit, Code code) {
  b.block([&](ir::Label end) {
    exit.end = end;
    Exit &entered = frame->exits.emplace_back(std::move(exit));
    nested([&] { scoped(code); });
    isReachable |= entered.isLeft;
    frame->exits.pop_back();
  });
}

void Compiler::runLoop(const Node &node, FunctionRef<Ref()> test, Code body, Code update) {
  forgetValuesAssignedIn(node);
  Exit &exit = frame->exits.emplace_back(Exit{std::exchange(frame->pendingLabels, {})});
  auto leaveUnlessTrue = [&] {
    pointAt(node);
    markLine();
    when(test(), {}, [&] {
      b.leave(exit.end);
      exit.isLeft = true;
      isReachable = false;
    });
  };
  ++loopDepth;
  b.loop([&](ir::Label end) {
    exit.end = end;
    nested([&] {
      if (!node.isPostfix)
        leaveUnlessTrue();
      if (isReachable)
        b.block([&](ir::Label next) {
          exit.next = next;
          nested([&] { scoped(body); });
        });
      isReachable |= exit.isContinued;
      if (isReachable && update)
        update();
      if (isReachable && node.isPostfix)
        leaveUnlessTrue();
    });
  });
  --loopDepth;
  isReachable = exit.isLeft;
  frame->exits.pop_back();
}

void Compiler::runForEach(const Node &node) {
  Operand items = evaluate(node[1]);
  const JavaType &type = typeOf(node[0].type);
  auto runWith = [&](const Operand &item) {
    declare(node[0], item.type == &java::type("Object") ? cast(item, type) : assignable(item, type));
    run(node[2]);
  };
  if (!items.type->item) {
    Operand iterator = callNamed(items, "iterator", {});
    return runLoop(
        node, [&] { return condition(callNamed(iterator, "hasNext", {})); },
        [&] { runWith(callNamed(iterator, "next", {})); }, {});
  }
  Operand array{items.type, plain(items)};
  Ref length = lengthOf(array), next = b.variable(b.integer(0));
  runLoop(
      node, [&] { return b.call("integer.less", {b.get(next), length}); },
      [&] { runWith(itemPlace(array, b.get(next)).read()); },
      [&] { b.set(next, b.call("integer.add", {b.get(next), b.integer(1)})); });
}

void Compiler::runSwitch(const Node &node) {
  Operand value = evaluate(node[0]);
  const Class *enumeration = program.classOf(*value.type);
  bool isText = value.type == &java::type("String");
  if (isText || enumeration)
    checkPresent(value, "the value of the switch");
  else
    value = assignable(value, java::type("int"));

  // The case to start at. Each from there on runs, until one breaks.
  std::span<const Node> cases = std::span(node.children).subspan(1);
  auto fallback = std::ranges::find_if(cases, [](const Node &each) { return each[0].isEmpty(); });
  Ref first = b.integer(fallback - cases.begin());
  for (int64_t i = 0; i < std::ssize(cases); ++i) {
    const Node &label = cases[i][0];
    if (label.isEmpty())
      continue;
    pointAt(label);
    std::optional<Place> constant = enumeration ? findField({value.type}, label.text) : std::nullopt;
    Operand wanted = constant ? constant->read() : evaluateAs(label, *value.type);
    Ref matches = isText ? call("string.equal", {value.value, wanted.value}) : equality(value, wanted);
    first = b.call("value.select", {matches, b.integer(i), first});
  }

  breakable({.isSwitch = true}, [&] {
    // A variable of one case is in scope in the later ones.
    for (const Node &each : cases)
      for (const Node &statement : each.children)
        if (statement.kind == Kind::Sequence)
          for (const Node &declaration : statement.children)
            declare(declaration, defaultOf(typeOf(declaration.type)), true);
    bool fallsOut = true;
    for (int64_t i = 0; i < std::ssize(cases); ++i)
      when(b.call("integer.less_or_equal", {first, b.integer(i)}), [&] {
        runAll(std::span(cases[i].children).subspan(1));
        fallsOut = isReachable;
      });
    isReachable = fallsOut || fallback == cases.end();
  });
}

void Compiler::leaveExits(size_t kept, const std::function<void()> &jump) {
  isReachable = false;
  for (size_t i = frame->exits.size(); i-- > kept;)
    if (Exit &exit = frame->exits[i]; exit.delayedJump != Ref::None) {
      b.set(exit.delayedJump, b.integer(std::ssize(exit.delayed)));
      exit.delayed.emplace_back([=, this] { leaveExits(kept, jump); });
      return b.leave(exit.end);
    }
  jump();
}

void Compiler::runJump(const Node &node) {
  bool isBreak = node.kind == Kind::Break;
  for (size_t i = frame->exits.size(); i-- > 0;) {
    Exit &exit = frame->exits[i];
    bool isTarget =
        node.text.empty() ? exit.next || exit.isSwitch : std::ranges::count(exit.names, node.text) > 0;
    if (isTarget && (isBreak || exit.next))
      return leaveExits(i + 1, [this, &exit, isBreak] {
        (isBreak ? exit.isLeft : exit.isContinued) = true;
        b.leave(isBreak ? exit.end : *exit.next);
      });
  }
  fail(fmt::format("there is nothing here to {}", isBreak ? "break out of" : "continue"));
}

void Compiler::runReturn(const Node &node) {
  if (!frame->result)
    fail("`return` is outside a method");
  const JavaType &type = *frame->result;
  if (node[0].isEmpty() != (type.storage == Type::Void))
    fail(node[0].isEmpty() ? "this method must return a value" : "this method returns no value");
  Operand value = node[0].isEmpty() ? Operand{&type} : evaluateAs(node[0], type);
  bool isDelayed =
      !node[0].isEmpty() && (value.row || !b.constantValue(value.value)) &&
      std::ranges::any_of(frame->exits, [](const Exit &exit) { return exit.delayedJump != Ref::None; });
  if (isDelayed)
    b.set(frame->delayedResult, plain(value));
  leaveExits(0, [=, this] {
    frame->returning(isDelayed ? Operand{value.type, b.get(frame->delayedResult)} : value);
  });
}

void Compiler::runCatching(const Node &node) {
  std::span<const Node> handlers = std::span(node.children).subspan(2);
  if (handlers.empty())
    return run(node[0]);
  bool goesOn = false;
  auto handle = [&](Ref error) {
    const JavaType &throwable = java::type("Throwable");
    Operand caught{&throwable, b.call("java.caught", {error})};
    breakable({}, [&] {
      ir::Label handled = frame->exits.back().end;
      for (const Node &handler : handlers) {
        Ref matches = b.boolean(false);
        for (const Node &option : std::span(handler.children).subspan(1))
          matches = call("boolean.or", {matches, isInstance(caught, typeOf(option.type))});
        isReachable = true;
        when(matches, [&] {
          scoped([&] {
            declare(handler,
                    {handler.children.size() == 2 ? &typeOf(handler[1].type) : &throwable, caught.value});
            run(handler[0]);
          });
          goesOn |= isReachable;
          b.leave(handled);
        });
      }
      b.call("error.rethrow", {error});
    });
  };
  b.attempt(
      [&] {
        nested([&] { run(node[0]); });
        goesOn = isReachable;
      },
      handle);
  isReachable = goesOn;
}

void Compiler::runFinally(const Node &node) {
  Ref failure = b.variable(b.null(Type::Object)), delayedJump = b.variable(b.integer(-1));
  std::vector<std::function<void()>> delayed;
  breakable({.delayedJump = delayedJump}, [&] {
    b.attempt([&] { nested([&] { runCatching(node); }); }, [&](Ref error) { b.set(failure, error); });
    delayed = std::move(frame->exits.back().delayed);
  });
  bool goesOn = std::exchange(isReachable, true);
  Ref failedLine = line == Ref::None ? line : b.get(line);
  run(node[1]);
  if (!isReachable)
    return;
  when(b.call("value.is_present", {b.get(failure)}), [&] {
    if (line != Ref::None)
      b.set(line, failedLine);
    b.call("error.rethrow", {b.get(failure)});
  });
  for (int64_t i = 0; i < std::ssize(delayed); ++i)
    when(b.call("integer.equal", {b.get(delayedJump), b.integer(i)}), delayed[i]);
  isReachable = goesOn;
}

} // namespace ktrc::frontend::janino
