// JavaScript's operators. Arithmetic stays in machine integers for as long as that is sure to be exact.
#include "frontend/javascript/native/compiler.h"

#include <algorithm>

namespace ktrc::frontend::js {

static bool areWhole(const JsValue &left, const JsValue &right) {
  return left.whole() != Ref::None && right.whole() != Ref::None;
}

JsValue Compiler::binary(const std::string &operation, const JsValue &left, const JsValue &right) {
  auto truth = [&](Ref value) { return of(booleanShape, value); };
  if (operation == ",")
    return right;
  if (operation == "+")
    return add(left, right);
  if (operation == "-" || operation == "*" || operation == "/" || operation == "%")
    return arithmetic(operation[0], left, right);
  if (operation == "==" || operation == "===")
    return truth(equal(left, right, operation.size() == 3));
  if (operation == "!=" || operation == "!==")
    return truth(negate(equal(left, right, operation.size() == 3)));
  if (operation == "<" || operation == "<=")
    return truth(less(left, right, operation.size() == 2));
  if (operation == ">" || operation == ">=")
    return truth(less(right, left, operation.size() == 2));
  if (operation == "instanceof")
    return truth(instanceOf(left, right));
  if (operation == "in")
    return dispatch(right, [&](const JsValue &object) { return callLibrary("hasProperty", object, {left}); });
  return bitwise(operation, left, right);
}

JsValue Compiler::add(const JsValue &leftValue, const JsValue &rightValue) {
  JsValue left = toPrimitive(leftValue, Hint::None), right = toPrimitive(rightValue, Hint::None);
  auto join = [&] { return of(stringShape, call("js.append", {toText(left), toText(right)})); };
  if (left.is(stringShape) || right.is(stringShape))
    return join();
  auto others = [&](const JsValue &value) {
    return narrow(value, [](Shape shape) { return !isString(shape); });
  };
  return choose(call("boolean.or", {test(left, isString), test(right, isString)}), join,
                [&] { return arithmetic('+', others(left), others(right)); });
}

JsValue Compiler::arithmetic(char operation, const JsValue &leftValue, const JsValue &rightValue) {
  JsValue left = toNumeric(leftValue), right = toNumeric(rightValue);
  static const std::map<char, std::string> names = {
      {'+', "add"}, {'-', "subtract"}, {'*', "multiply"}, {'/', "divide"}};
  if (areWhole(left, right) && operation != '/' && operation != '%') {
    auto isPositive = [&](const JsValue &value) {
      return b.constantValue(value.whole()).value_or(Value()).integer > 0;
    };
    bool isCounting = operation != '*' && right.bits <= 4 && left.bits == JsValue::storedBits;
    int bits = operation == '*' ? left.bits + right.bits : std::max(left.bits, right.bits) + !isCounting;
    // Other products may be minus zero.
    if (bits <= 53 && (operation != '*' || isPositive(left) || isPositive(right)))
      return whole(call("integer." + names.at(operation), {left.whole(), right.whole()}), bits);
  }
  return of(numberShape, call(operation == '%' ? "js.remainder" : "number." + names.at(operation),
                              {toNumber(left), toNumber(right)}));
}

JsValue Compiler::bitwise(const std::string &operation, const JsValue &left, const JsValue &right) {
  static const std::map<std::string, std::string_view> builtins = {
      {"&", "js.and"},         {"|", "js.or"},           {"^", "js.xor"},
      {"<<", "js.shift_left"}, {">>", "js.shift_right"}, {">>>", "js.shift_unsigned"}};
  return whole(call(builtins.at(operation), {toInt32(left), toInt32(right)}));
}

Ref Compiler::less(const JsValue &leftValue, const JsValue &rightValue, bool orEqual) {
  JsValue left = toPrimitive(leftValue, Hint::Number), right = toPrimitive(rightValue, Hint::Number);
  std::string relation = orEqual ? ".less_or_equal" : ".less";
  auto asNumbers = [&] {
    JsValue x = toNumeric(left), y = toNumeric(right);
    return of(booleanShape, areWhole(x, y) ? call("integer" + relation, {x.whole(), y.whole()})
                                           : call("number" + relation, {toNumber(x), toNumber(y)}));
  };
  if (!left.shapes.has(stringShape) || !right.shapes.has(stringShape))
    return asNumbers().payload();
  auto asTexts = [&] {
    Ref order = call("string.compare", {narrow(left, isString).payload(), narrow(right, isString).payload()});
    return of(booleanShape, call("integer" + relation, {order, b.integer(0)}));
  };
  return choose(call("boolean.and", {test(left, isString), test(right, isString)}), asTexts, asNumbers)
      .payload();
}

Ref Compiler::equal(const JsValue &left, const JsValue &right, bool isStrict) {
  if (right.isSingle() && isNullish(right.shape()))
    return test(left, [&](Shape shape) { return isStrict ? shape == right.shape() : isNullish(shape); });
  auto isField = [](const JsValue &value) {
    return value.shapes.any(isWrapper) &&
           value.shapes.every([](Shape s) { return isWrapper(s) || isNullish(s); });
  };
  if (isField(left) && isField(right))
    warn("script-fields-compared",
         "compares two fields, which are objects and so differ even when their values "
         "are equal; convert one first, as in `\"\" + a == b`");
  else if (isStrict && (isField(left) || isField(right)))
    warn("script-field-is-object", "compares a field strictly, but a field is an object and never matches; "
                                   "convert it first, as in `\"\" + a` or `+a`");
  return dispatchTo(Type::Boolean, left, [&](const JsValue &x) {
    return dispatchTo(Type::Boolean, right, [&](const JsValue &y) { return equalSingles(x, y, isStrict); });
  });
}

Ref Compiler::equalSingles(const JsValue &left, const JsValue &right, bool isStrict) {
  Shape x = left.shape(), y = right.shape();
  if (isNullish(x) || isNullish(y))
    return b.boolean(isStrict ? x == y : isNullish(x) && isNullish(y));
  // Rhino compares Java's strings, numbers and booleans by value.
  if (!isStrict && kindOf(x) == Kind::Java && kindOf(y) == Kind::Java) {
    if (storageOf(x) == Type::String && x == y)
      return call("string.equal", {left.payload(), right.payload()});
    auto boxed = [&](const JsValue &value) {
      return emitConversion(b, javaValue(value), java::type("Object")).value();
    };
    if (storageOf(x) != Type::Date && storageOf(x) != Type::Timestamp && storageOf(x) != Type::Binary)
      return call("js.java_equal", {boxed(left), boxed(right)});
  }
  if (!isPrimitive(x) && !isPrimitive(y)) {
    if (storageOf(x) == Type::Object && storageOf(y) == Type::Object)
      return call("object.same", {left.payload(), right.payload()});
    if (x != y || storageOf(x) == Type::Void)
      return b.boolean(x == y);
    if (!isWrapper(x) && storageOf(x) == Type::Integer)
      return call("integer.equal", {left.payload(), right.payload()});
    return call("js.same_identity", {tagOf(left), tagOf(right)});
  }
  if (isStrict && x != y)
    return b.boolean(false);
  if (!isPrimitive(x) || !isPrimitive(y)) {
    Frame library;
    Override quiet(frame, &library);
    return equal(toPrimitive(left, Hint::None), toPrimitive(right, Hint::None), false);
  }
  if (isString(x) && isString(y))
    return call("string.equal", {left.payload(), right.payload()});
  JsValue first = toNumeric(left), second = toNumeric(right);
  return areWhole(first, second) ? call("integer.equal", {first.whole(), second.whole()})
                                 : call("number.equal", {toNumber(first), toNumber(second)});
}

Ref Compiler::instanceOf(const JsValue &value, const JsValue &type) {
  if (!type.isSingle() || (type.kind() != Kind::Host && type.kind() != Kind::JavaClass))
    refuse("`instanceof` with a constructor of its own");
  const ShapeInfo &info = facts[type.shape()];
  return dispatchTo(Type::Boolean, value, [&](const JsValue &single) {
    if (type.kind() == Kind::JavaClass)
      return single.kind() == Kind::Java ? emitInstanceOf(b, javaValue(single), *info.javaType)
                                         : b.boolean(false);
    if (isPrimitive(single.shape()) || info.name == "Object")
      return b.boolean(!isPrimitive(single.shape()));
    if (single.kind() == Kind::Error && info.name != "Error")
      return equal(getItem(single, string("name")), string(info.name), true);
    return b.boolean(sameName(familyOf(single.shape()), info.name));
  });
}

JsValue Compiler::typeOf(const JsValue &value) {
  auto nameOf = [&](Shape shape) -> std::string_view {
    Kind kind = kindOf(shape);
    if (kind == Kind::Function || kind == Kind::KettleFunction || kind == Kind::JavaClass ||
        (kind == Kind::Host && findInLibrary("call_" + facts[shape].name)))
      return "function";
    static constexpr std::string_view names[] = {"undefined", "undefined", "object",
                                                 "boolean",   "number",    "string"};
    return isPrimitive(shape) ? names[static_cast<size_t>(kind)] : "object";
  };
  if (value.shapes.every([&](Shape shape) { return nameOf(shape) == nameOf(value.shape()); }))
    return string(nameOf(value.shape()));
  return dispatch(value, [&](const JsValue &single) { return string(nameOf(single.shape())); });
}

} // namespace ktrc::frontend::js
