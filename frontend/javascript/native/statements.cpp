#include "frontend/javascript/native/compiler.h"

#include <algorithm>

namespace ktrc::frontend::js {

void Compiler::executeAll(std::span<const Node> statements) {
  for (const Node &statement : statements)
    execute(statement);
}

void Compiler::execute(const Node &statement, std::vector<std::string> labels) {
  Override current(node, &statement);
  Override blame(blamed, frame->script ? std::pair(&statement, frame->script) : blamed);
  auto holds = [&](const Node &test) { return test.isPresent() ? condition(test) : b.boolean(true); };
  switch (statement.kind) {
  case Syntax::Expression: {
    JsValue value = evaluate(statement[0]);
    if (step.isJobEntry && frame == &globalFrame)
      assign(global("#outcome"), of(booleanShape, toBoolean(value)));
    return;
  }
  case Syntax::Variables:
    for (const Node &declarator : statement.children)
      if (declarator[1].isPresent())
        assignTo(declarator[0], evaluate(declarator[1]));
    return;
  case Syntax::Block:
    return executeAll(statement.children);
  case Syntax::If:
    return branch(condition(statement[0]), [&] { execute(statement[1]); }, [&] { execute(statement[2]); });
  case Syntax::For:
    if (statement[0].kind == Syntax::Variables)
      execute(statement[0]);
    else
      evaluate(statement[0]);
    return executeLoop(
        labels, [&] { return holds(statement[1]); }, [&] { execute(statement[3]); },
        [&] { return evaluate(statement[2]), b.boolean(true); });
  case Syntax::DoWhile:
    return executeLoop(
        labels, [&] { return b.boolean(true); }, [&] { execute(statement[0]); },
        [&] { return holds(statement[1]); });
  case Syntax::ForIn:
  case Syntax::ForEach:
    return executeForIn(statement, labels);
  case Syntax::Switch:
    return executeSwitch(statement);
  case Syntax::Labelled:
    labels.push_back(statement.text);
    return withExit([&](Exit &exit) {
      Override targets(frame->targets, frame->targets);
      frame->targets.push_back({labels, &exit, nullptr});
      execute(statement[0], labels);
    });
  case Syntax::Break:
  case Syntax::Continue:
    return executeJump(statement);
  case Syntax::Return:
    returnValue(evaluate(statement[0]));
  case Syntax::Throw:
    throwValue(evaluate(statement[0]));
  case Syntax::Try:
    return executeTry(statement);
  case Syntax::With: {
    JsValue object = evaluate(statement[0]);
    if (!object.is(host("Math").shape()))
      refuse("`with` on anything but `Math`");
    return inScope(scope, statement, [&] {
      scope->object = object;
      execute(statement[1]);
    });
  }
  default:
    return;
  }
}

void Compiler::executeLoop(std::vector<std::string> labels, FunctionRef<Ref()> before, Code body,
                           FunctionRef<Ref()> after) {
  labels.emplace_back();
  withExit([&](Exit &done) {
    loop([&] {
      branch(before(), {}, [&] { jump(done); });
      withExit([&](Exit &next) {
        Override targets(frame->targets, frame->targets);
        frame->targets.push_back({labels, &done, &next});
        body();
      });
      branch(after(), {}, [&] { jump(done); });
    });
  });
}

void Compiler::executeJump(const Node &statement) {
  for (auto target = frame->targets.rbegin(); target != frame->targets.rend(); ++target) {
    Exit *exit = statement.kind == Syntax::Break ? target->onBreak : target->onContinue;
    if (exit && std::ranges::count(target->labels, statement.text) > 0)
      jump(*exit);
  }
  refuse("`continue` with a label that names no loop");
}

void Compiler::executeForIn(const Node &statement, std::vector<std::string> labels) {
  const Node &target = statement[0].kind == Syntax::Variables ? statement[0][0][0] : statement[0];
  JsValue object = evaluate(statement[1]);
  JsValue keys =
      dispatch(unwrap(object), [&](const JsValue &single) { return callLibrary("keysOf", single, {}); });
  Ref count = toInteger(getMember(keys, string("length")));
  Ref next = b.variable(b.integer(0));
  executeLoop(
      labels, [&] { return call("integer.less", {b.get(next), count}); },
      [&] {
        JsValue key = narrow(getMember(keys, whole(b.get(next))), isString);
        branch(toBoolean(callLibrary("isStillThere", undefined(), {object, key})), [&] {
          assignTo(target, statement.kind == Syntax::ForIn ? key : getMember(object, key));
          execute(statement[2]);
        });
      },
      [&] { return b.set(next, call("integer.add", {b.get(next), b.integer(1)})), b.boolean(true); });
}

/// Each clause follows the end of a block, which the tests at the very inside jump to.
void Compiler::executeSwitch(const Node &statement) {
  JsValue value = evaluate(statement[0]);
  std::span<const Node> clauses = std::span(statement.children).subspan(1);
  std::vector<Exit *> starts(clauses.size());
  withExit([&](Exit &done) {
    Override targets(frame->targets, frame->targets);
    frame->targets.push_back({{""}, &done, nullptr});
    auto nest = [&](auto &self, size_t count) -> void {
      if (count > 0) {
        withExit([&](Exit &start) { starts[count - 1] = &start, self(self, count - 1); });
        return executeAll(std::span(clauses[count - 1].children).subspan(1));
      }
      Exit *fallback = &done;
      for (size_t i = 0; i < clauses.size(); ++i) {
        if (clauses[i][0].isPresent())
          branch(equal(value, evaluate(clauses[i][0]), true), [&] { jump(*starts[i]); });
        else
          fallback = starts[i];
      }
      jump(*fallback);
    };
    nest(nest, clauses.size());
  });
}

/// The value waits in `thrown`, while an Error with no kind of its own does the unwinding.
void Compiler::throwValue(const JsValue &value) {
  Ref text = toText(value);
  if (catchDepth == 0 && !currentRecursion)
    raise("", text);
  checkLifetime(value, 0);
  facts.learn(facts.thrown, store(thrown, value));
  b.call("js.throw", {b.string("thrown"), call("string.concat", {b.string(linePhrase()), text})});
  throw Unreachable();
}

void Compiler::executeTry(const Node &statement) {
  const Node &cleanup = statement[1];
  if (!cleanup.isPresent())
    return executeCatches(statement);
  Finally pending{.chosen = b.variable(b.integer(0))};
  bool fallsOut = false;
  auto body = [&] {
    Override inside(finally, &pending);
    Override back(node, &statement);
    executeCatches(statement);
    fallsOut = true;
  };
  withExit([&](Exit &start) {
    pending.start = &start;
    Override own(node, &cleanup);
    attempt(body, [&](Ref error) {
      execute(cleanup);
      b.call("error.rethrow", {error});
      throw Unreachable();
    });
  });
  execute(cleanup);
  for (int64_t position = 0; Exit * destination : pending.destinations)
    branch(call("integer.equal", {b.get(pending.chosen), b.integer(++position)}),
           [&] { jump(*destination); });
  if (!fallsOut)
    throw Unreachable();
}

void Compiler::executeCatches(const Node &statement) {
  if (statement.children.size() == 2)
    return execute(statement[0]);
  auto body = [&] {
    Override inside(catchDepth, catchDepth + 1);
    execute(statement[0]);
  };
  attempt(body, [&](Ref error) {
    JsValue kind = of(stringShape, call("js.error_kind", {error}));
    auto made = [&] {
      JsValue object =
          callLibrary("caught", undefined(), {kind, of(stringShape, call("error.message", {error}))});
      if (mentioned.contains(".javaException"))
        setItem(object, string("javaException"),
                choose(
                    call("string.contains", {kind.payload(), b.string(".")}),
                    [&] { return fromJava({&java::type("Throwable"), call("java.caught", {error})}, false); },
                    [&] { return undefined(); }));
      return object;
    };
    JsValue value =
        choose(equal(kind, string("thrown"), true), [&] { return load(thrown, facts.thrown); }, made);
    withExit([&](Exit &handled) {
      for (const Node &clause : std::span(statement.children).subspan(2))
        inScope(scope, clause, [&] {
          assign(declare(clause.text), value);
          branch(clause[0].isPresent() ? condition(clause[0]) : b.boolean(true), [&] {
            execute(clause[1]);
            jump(handled);
          });
        });
      b.call("error.rethrow", {error});
      throw Unreachable();
    });
  });
}

void Compiler::runScript(const Script *tab) {
  if (!tab)
    return;
  Override script(globalFrame.script, tab);
  Override current(frame, &globalFrame);
  Override atTop(scope, &globalScope);
  makeRegexObjects(tab->tree);
  hoist(tab->tree);
  executeAll(tab->tree.children);
}

} // namespace ktrc::frontend::js
