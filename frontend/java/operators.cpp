// Compiler: unary and binary operators.
#include "frontend/java/compiler.h"
#include "frontend/java/promotion.h"

#include <fmt/core.h>

namespace ktrc::frontend::janino {

static bool isBoolean(const Operand &operand) { return unboxed(*operand.type).name == "boolean"; }
static bool isText(const Operand &operand) { return operand.type == &java::type("String"); }
static bool isWhole(const Operand &operand) {
  return isNumber(*operand.type) && operand.type->storage == Type::Integer;
}

Operand Compiler::unary(const Node &node) {
  Operand operand = evaluate(node[0]);
  pointAt(node);
  if (node.text == "!")
    return {&java::type("boolean"), call("boolean.not", {condition(operand)})};
  // Multiplying keeps the sign of a zero right.
  Operand other{&java::type("int"), b.integer(node.text == "+" ? 1 : -1)};
  if (!(node.text == "~" ? isWhole(operand) : isNumber(*operand.type)))
    fail(fmt::format("`{}` does not apply to a {}", node.text, simpleName(*operand.type)));
  return operate(node.text == "~" ? "^" : "*", operand, other);
}

Operand Compiler::binary(const Node &node) {
  if (node.text == "&&" || node.text == "||") {
    Ref first = condition(evaluate(node[0]));
    bool decisive = node.text == "||";
    if (std::optional<int64_t> known = constantInteger(first))
      return {&java::type("boolean"), (*known != 0) == decisive ? first : condition(evaluate(node[1]))};
    Ref result = b.variable(first);
    when(decisive ? call("boolean.not", {first}) : first,
         [&] { b.set(result, condition(evaluate(node[1]))); });
    return {&java::type("boolean"), b.get(result)};
  }

  // A chain of `+` is one concatenation from its first String on.
  std::vector<const Node *> chain = {&node};
  while (node.text == "+" && (*chain.back())[0].kind == Kind::Binary && (*chain.back())[0].text == "+")
    chain.push_back(&(*chain.back())[0]);
  Operand left = evaluate((*chain.back())[0]);
  std::vector<Ref> parts;
  for (auto link = chain.rbegin(); link != chain.rend(); ++link) {
    Operand right = evaluate((**link)[1]);
    pointAt(**link);
    if (parts.empty() && node.text == "+" && (isText(left) || isText(right)))
      parts.push_back(textOf(left));
    if (parts.empty())
      left = operate(node.text, left, right);
    else
      parts.push_back(textOf(right));
  }
  return parts.empty() ? left : Operand{&java::type("String"), call("string.concat", parts)};
}

Operand Compiler::operate(std::string_view op, const Operand &left, const Operand &right) {
  const JavaType &boolean = java::type("boolean");
  if (op == "+" && (isText(left) || isText(right)))
    return {&java::type("String"), call("string.concat", {textOf(left), textOf(right)})};
  if (op == "==" || op == "!=") {
    Ref equal = equality(left, right);
    return {&boolean, op == "==" ? equal : call("boolean.not", {equal})};
  }
  if (isBoolean(left) && isBoolean(right) && isAmong(op, "& | ^"))
    return {&boolean, call(op == "&"   ? "boolean.and"
                           : op == "|" ? "boolean.or"
                                       : "java.differ",
                           {condition(left), condition(right)})};

  bool isShift = isAmong(op, "<< >> >>>"), needsWhole = isShift || isAmong(op, "& | ^");
  if (needsWhole ? !isWhole(left) || !isWhole(right) : !isNumber(*left.type) || !isNumber(*right.type))
    fail(fmt::format("`{}` does not apply to a {} and a {}", op, simpleName(*left.type),
                     simpleName(*right.type)));
  const JavaType &type = promoted(*left.type, isShift ? *left.type : *right.type);
  Ref x = cast(left, type).value, y = cast(right, isShift ? java::type("long") : type).value;
  if (!isAmong(op, "< > <= >="))
    return {&type, arithmetic(op, type, x, y)};
  if (op[0] == '>')
    std::swap(x, y);
  return {&boolean,
          call(fmt::format("{}.less{}", typeName(type.storage), op.size() == 2 ? "_or_equal" : ""), {x, y})};
}

Ref Compiler::arithmetic(std::string_view op, const JavaType &type, Ref left, Ref right) {
  static const std::map<std::string_view, std::string_view> builtins = {{"+", ".add"},
                                                                        {"-", ".subtract"},
                                                                        {"*", ".multiply"},
                                                                        {"/", ".divide"},
                                                                        {"%", ".remainder"},
                                                                        {"&", "java.bit_and"},
                                                                        {"|", "java.bit_or"},
                                                                        {"^", "java.bit_xor"},
                                                                        {"<<", "java.shift_left"},
                                                                        {">>", "java.shift_right"},
                                                                        {">>>", "java.shift_unsigned"}};
  bool isInt = type.name == "int";
  if (isAmong(op, "<< >> >>>"))
    right = call("java.bit_and", {right, b.integer(isInt ? 31 : 63)});
  if (op == ">>>" && isInt)
    left = call("java.bit_and", {left, b.integer(UINT32_MAX)});
  if (type.storage == Type::Integer && (op == "/" || op == "%"))
    when(call("integer.equal", {right, b.integer(0)}),
         [&] { throwNew("java.lang.ArithmeticException", b.string("/ by zero")); });
  std::string name(builtins.at(op));
  if (name[0] == '.')
    name.insert(0, typeName(type.storage));
  Ref result = call(name, {left, right});
  return isInt                  ? call("java.to_int", {result})
         : type.name == "float" ? call("java.to_float", {result})
                                : result;
}

Ref Compiler::equality(const Operand &left, const Operand &right) {
  const JavaType &x = *left.type, &y = *right.type;
  if (x.isPrimitive() || y.isPrimitive()) {
    if (isBoolean(left) && isBoolean(right))
      return call("boolean.not", {call("java.differ", {condition(left), condition(right)})});
    if (!isNumber(x) || !isNumber(y))
      fail(fmt::format("a {} cannot be compared with a {}", simpleName(x), simpleName(y)));
    const JavaType &type = promoted(x, y);
    return call(fmt::format("{}.equal", typeName(type.storage)),
                {cast(left, type).value, cast(right, type).value});
  }
  if (x.kind == JavaType::Kind::Null || y.kind == JavaType::Kind::Null)
    return isNull(x.kind == JavaType::Kind::Null ? right : left);

  JavaValue first = concrete(left), second = concrete(right);
  if (first.type->storage == Type::Object && second.type->storage == Type::Object)
    return b.call("object.same", {first.value, second.value});
  // These travel as values, and have no identity to compare.
  auto isFieldAgainstLiteral = [&](Ref field, Ref other) {
    std::optional<Value> known = b.constantValue(other);
    return fieldTexts.contains(field) && known && !known->isNull();
  };
  if (isFieldAgainstLiteral(first.value, second.value) || isFieldAgainstLiteral(second.value, first.value)) {
    warn("java-identity",
         "compares a field with a literal by identity, so the two always differ; use `equals`");
    return b.boolean(false);
  }
  if (isText(left) || isText(right) || (isNumber(x) && isNumber(y)))
    warn("java-identity",
         "compares objects by identity, which ktrc takes for `equals`; Kettle may find equal "
         "values different");
  const JavaType &object = java::type("Object");
  return b.call("java.equals",
                {emitConversion(b, first, object).value(), emitConversion(b, second, object).value()});
}

} // namespace ktrc::frontend::janino
