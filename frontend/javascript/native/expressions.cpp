#include "frontend/javascript/native/compiler.h"
#include "runtime/javascript/regex_syntax.h"

#include <fmt/core.h>

#include <algorithm>

namespace ktrc::frontend::js {

/// Past this many values, LLVM would take longer than the engine could lose.
constexpr uint32_t largestScript = 600'000;

constexpr Shape regexShape = makeShape(Kind::Regex, Type::Object);

JsValue Compiler::evaluate(const Node &expression) {
  Override current(node, &expression);
  Override blame(blamed, frame->script ? std::pair(&expression, frame->script) : blamed);
  switch (expression.kind) {
  case Syntax::Number:
    return number(expression.number);
  case Syntax::String:
    return string(expression.text);
  case Syntax::Regex:
    return evaluateRegex(expression);
  case Syntax::Keyword:
    if (expression.text != "this")
      return expression.text == "null" ? of(nullShape) : boolean(expression.text == "true");
    if (frame->script && frame->self.shapes.every(isNullish))
      refuse("`this` as the global object");
    return frame->self;
  case Syntax::Name:
    return readName(expression.text);
  case Syntax::Array: {
    Arguments items;
    for (const Node &item : expression.children)
      items.push_back(evaluate(item));
    return newArray(items);
  }
  case Syntax::Object: {
    JsValue object = newTable(Kind::Object);
    for (const Node &property : expression.children) {
      if (property.kind == Syntax::Accessor)
        refuse("a getter or setter");
      setItem(object, string(property.text), evaluate(property[0]));
    }
    return object;
  }
  case Syntax::Function:
    return closure(expression);
  case Syntax::Member: {
    JsValue object = evaluate(expression[0]);
    return getMember(object, evaluate(expression[1]));
  }
  case Syntax::Call:
  case Syntax::New:
    if (ir::indexOf(b.boolean(false)) - ir::indexOf(firstRef) > largestScript)
      refuse("more calls than are worth inlining");
    return evaluateCall(expression);
  case Syntax::Unary:
    return evaluateUnary(expression);
  case Syntax::Prefix:
  case Syntax::Postfix: {
    JsValue before;
    JsValue after = update(expression[0], [&](Expression old) {
      before = toNumeric(old());
      return arithmetic(expression.text[0], before, number(1));
    });
    return expression.kind == Syntax::Prefix ? after : before;
  }
  case Syntax::Binary: {
    if (expression.text == "+")
      return evaluateSum(expression);
    JsValue left = evaluate(expression[0]);
    return binary(expression.text, left, evaluate(expression[1]));
  }
  case Syntax::Logical: {
    JsValue left = evaluate(expression[0]);
    auto right = [&] { return evaluate(expression[1]); };
    if (expression.text == "||")
      return choose(
          toBoolean(left), [&] { return narrow(left, [](Shape s) { return !isNullish(s); }); }, right);
    return choose(toBoolean(left), right, [&] { return narrow(left, isPrimitive); });
  }
  case Syntax::Assign:
    return update(expression[0], [&](Expression old) {
      if (expression.text.empty())
        return evaluate(expression[1]);
      JsValue left = old();
      return binary(expression.text, left, evaluate(expression[1]));
    });
  case Syntax::Conditional:
    return choose(
        condition(expression[0]), [&] { return evaluate(expression[1]); },
        [&] { return evaluate(expression[2]); });
  default:
    return undefined();
  }
}

Ref Compiler::condition(const Node &expression) {
  if (expression.kind != Syntax::Logical) {
    JsValue value = evaluate(expression);
    Override blame(blamed, frame->script ? std::pair(&expression, frame->script) : blamed);
    return toBoolean(value);
  }
  auto right = [&] { return of(booleanShape, condition(expression[1])); };
  Ref left = condition(expression[0]);
  bool isOr = expression.text == "||";
  return choose(isOr ? negate(left) : left, right, [&] { return boolean(isOr); }).payload();
}

/// Once a chain of `+` is known to be text, its remaining terms are joined in one go.
JsValue Compiler::evaluateSum(const Node &sum) {
  std::vector<const Node *> terms;
  const Node *first = &sum;
  for (; first->kind == Syntax::Binary && first->text == "+"; first = &(*first)[0])
    terms.push_back(&(*first)[1]);
  std::ranges::reverse(terms);
  JsValue total = evaluate(*first);
  std::vector<Ref> parts;
  for (const Node *term : terms) {
    JsValue next = evaluate(*term);
    if (parts.empty())
      total = toPrimitive(total, Hint::None);
    next = toPrimitive(next, Hint::None);
    if (parts.empty() && (total.is(stringShape) || next.is(stringShape)))
      parts.push_back(toText(total));
    if (parts.empty())
      total = add(total, next);
    else
      parts.push_back(toText(next));
  }
  if (parts.empty())
    return total;
  std::erase_if(parts, [&](Ref part) { return constantText(of(stringShape, part)) == ""; });
  // In `text = text + a + b` the first part may be long, and `js.append` need not copy it.
  if (parts.size() > 2 && first->kind == Syntax::Name && (loopDepth > 0 || facts.keepsState))
    parts = {parts[0], call("string.concat", {parts.begin() + 1, parts.end()})};
  return of(stringShape,
            parts.size() == 1 ? parts[0] : call(parts.size() == 2 ? "js.append" : "string.concat", parts));
}

JsValue Compiler::evaluateUnary(const Node &unary) {
  const std::string &operation = unary.text;
  const Node &operand = unary[0];
  if (operation == "!")
    return of(booleanShape, negate(condition(operand)));
  if (operation == "typeof" && operand.kind == Syntax::Name)
    return typeOf(readName(operand.text, true));
  if (operation == "-" && operand.kind == Syntax::Number)
    return number(-operand.number);
  if (operation == "delete") {
    if (operand.kind != Syntax::Member)
      refuse("`delete` on a variable");
    JsValue object = evaluate(operand[0]), key = evaluate(operand[1]);
    return dispatch(receiver(object, key),
                    [&](const JsValue &single) { return callLibrary("deleteProperty", single, {key}); });
  }
  JsValue value = evaluate(operand);
  if (operation == "typeof")
    return typeOf(value);
  if (operation == "-")
    return arithmetic('*', value, number(-1));
  if (operation == "~")
    return bitwise("^", value, number(-1));
  return operation == "+" ? toNumeric(value) : undefined();
}

Arguments Compiler::evaluateArguments(const Node &call) {
  Arguments arguments;
  for (const Node &argument : std::span(call.children).subspan(1))
    arguments.push_back(evaluate(argument));
  return arguments;
}

JsValue Compiler::evaluateCall(const Node &call) {
  const Node &callee = call[0];
  if (!frame->script && callee.kind == Syntax::Name && callee.text.starts_with('$'))
    return callIntrinsic(callee.text, evaluateArguments(call));
  if (call.kind == Syntax::Call && callee.kind == Syntax::Member) {
    JsValue object = evaluate(callee[0]), key = evaluate(callee[1]);
    object = receiver(object, key);
    return callMethod(object, key, evaluateArguments(call));
  }
  JsValue function = evaluate(callee);
  Arguments arguments = evaluateArguments(call);
  return call.kind == Syntax::New ? construct(function, arguments)
                                  : callValue(function, undefined(), arguments);
}

static std::string variableOfRegex(const Script &script, const Node &literal) {
  return fmt::format("#the regular expression at byte {} of {}", literal.begin, script.name);
}

/// In Rhino a literal is one object however often it is evaluated, which shows in the `lastIndex` of a global
/// one. The methods of strings leave no trace there.
static std::set<const Node *> regexesWithState(const Node &tree) {
  std::set<const Node *> found, harmless;
  walk(tree, [&](const Node &inner) {
    if (inner.kind == Syntax::Call && inner[0].kind == Syntax::Member && inner.children.size() > 1)
      for (const char *method : {"replace", "match", "split", "search"})
        if (inner[0][1].text == method)
          harmless.insert(&inner[1]);
    if (inner.kind == Syntax::Regex && inner[0].text.find('g') != std::string::npos &&
        !harmless.contains(&inner))
      found.insert(&inner);
    return true;
  });
  return found;
}

void Compiler::makeRegexObjects(const Node &tree) {
  for (const Node *literal : regexesWithState(tree)) {
    JsValue shared = evaluate(*literal);
    assign(global(variableOfRegex(*frame->script, *literal)),
           of(shared.shape(), call("js.regex_copy", {shared.payload()})));
    statefulRegexes.insert(literal);
  }
}

JsValue Compiler::evaluateRegex(const Node &literal) {
  if (statefulRegexes.contains(&literal))
    return narrow(read(global(variableOfRegex(*frame->script, literal))),
                  [](Shape shape) { return shape == regexShape; });
  return regexOf(string(literal.text), string(literal[0].text));
}

JsValue Compiler::regexOf(const JsValue &pattern, const JsValue &flags) {
  std::vector<Ref> operands = {pattern.payload(), flags.payload()};
  std::optional<std::string> source = constantText(pattern), letters = constantText(flags);
  if (source && letters && isValidRegex(*source, *letters))
    return of(regexShape, b.once([&] { return b.call("js.regex_literal", operands); }));
  return of(regexShape, located([&] { return b.call("js.regex_new", operands); }));
}

JsValue Compiler::update(const Node &target, FunctionRef<JsValue(Expression)> compute) {
  if (target.kind != Syntax::Member) {
    JsValue value = compute([&] { return evaluate(target); });
    assignTo(target, value);
    return value;
  }
  JsValue object = evaluate(target[0]), key = evaluate(target[1]);
  JsValue value = compute([&] { return getMember(object, key); });
  setMember(object, key, value);
  return value;
}

void Compiler::assignTo(const Node &target, const JsValue &value) {
  if (target.kind == Syntax::Name) {
    if (frame->script && loopDepth > 0 && value.shapes.any([](Shape s) { return kindOf(s) == Kind::Record; }))
      refuse("a compatible value that is assigned in a loop");
    assign(resolve(target.text), value);
  } else if (target.kind == Syntax::Member) {
    update(target, [&](Expression) { return value; });
  } else if (target.kind == Syntax::Array || target.kind == Syntax::Object) {
    for (double index = 0; const Node &part : target.children) {
      if (part.kind == Syntax::Property)
        assignTo(part[0], getMember(value, string(part.text)));
      else if (part.isPresent())
        assignTo(part, getMember(value, number(index)));
      ++index;
    }
  } else {
    raise("ReferenceError", "Invalid assignment left-hand side.");
  }
}

} // namespace ktrc::frontend::js
