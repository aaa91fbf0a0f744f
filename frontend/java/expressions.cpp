// Compiler: expressions, apart from operators and calls.
#include "frontend/java/compiler.h"
#include "frontend/java/promotion.h"
#include "runtime/text/wtf8.h"

#include <fmt/core.h>

#include <charconv>

namespace ktrc::frontend::janino {

Operand Compiler::evaluate(const Node &node) {
  pointAt(node);
  switch (node.kind) {
  case Kind::Literal:
    return literal(node);
  case Kind::This:
    return self(node.type);
  case Kind::Name:
  case Kind::Select:
  case Kind::Index:
    return placeOf(node).read();
  case Kind::Call:
    return callMethod(node);
  case Kind::New:
    return newObject(node);
  case Kind::NewArray: {
    std::vector<Ref> lengths;
    for (const Node &length : node.children)
      lengths.push_back(evaluateAs(length, java::type("int")).value);
    return newArray(typeOf(node.type), lengths);
  }
  case Kind::ArrayLiteral:
    return evaluateAs(node, typeOf(node.type));
  case Kind::ClassLiteral:
    return {&java::type("Class"), b.string(typeOf(node.type).name)};
  case Kind::Unary:
    return unary(node);
  case Kind::Binary:
    return binary(node);
  case Kind::Increment:
  case Kind::Assign:
    return assignment(node);
  case Kind::Conditional:
    return conditional(node);
  case Kind::Cast: {
    Operand operand = evaluate(node[0]);
    pointAt(node);
    return cast(operand, typeOf(node.type));
  }
  case Kind::InstanceOf:
    return {&java::type("boolean"), isInstance(evaluate(node[0]), typeOf(node.type))};
  default:
    fail("a value is needed here");
  }
}

Operand Compiler::evaluateAs(const Node &node, const JavaType &type) {
  if (node.kind != Kind::ArrayLiteral) {
    Operand value = evaluate(node);
    pointAt(node);
    return assignable(value, type);
  }
  pointAt(node);
  const JavaType &array = node.type.name.empty() ? type : typeOf(node.type);
  if (!array.item)
    fail(fmt::format("a {} is not an array", simpleName(array)));
  std::vector<JavaValue> items;
  for (const Node &item : node.children)
    items.push_back(concrete(evaluateAs(item, *array.item)));
  return assignable({&array, emitArray(b, *array.item, items).value}, type);
}

template <class Number, class... Base>
static std::optional<Number> readWhole(std::string_view text, Base... base) {
  Number value{};
  auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

static std::optional<int64_t> readInteger(std::string_view text, bool isLong) {
  int base = text.starts_with("0x") ? 16 : text.starts_with("0b") ? 2 : text.starts_with('0') ? 8 : 10;
  if (base == 10)
    return isLong ? readWhole<int64_t>(text) : std::optional<int64_t>(readWhole<int32_t>(text));
  std::optional<uint64_t> bits = readWhole<uint64_t>(text.substr(base == 8 ? 0 : 2), base);
  if (!bits || (!isLong && *bits > UINT32_MAX))
    return std::nullopt;
  return isLong ? static_cast<int64_t>(*bits) : static_cast<int32_t>(*bits);
}

Operand Compiler::literal(const Node &node) {
  std::string_view text = node.text;
  switch (node.token) {
  case TokenKind::String:
    return {&java::type("String"), b.string(text)};
  case TokenKind::Character: {
    size_t at = 0;
    return {&java::type("char"), b.integer(nextCodePoint(text, at))};
  }
  case TokenKind::Integer: {
    bool isLong = text.ends_with('l');
    if (std::optional<int64_t> value = readInteger(text.substr(0, text.size() - isLong), isLong))
      return {&java::type(isLong ? "long" : "int"), b.integer(*value)};
    fail(fmt::format("`{}` is no {}", text, isLong ? "long" : "int; a long ends in L"));
  }
  case TokenKind::Floating: {
    bool isFloat = text.ends_with('f');
    std::string_view digits = text.substr(0, text.size() - (isFloat || text.ends_with('d')));
    if (auto value = isFloat ? std::optional<double>(readWhole<float>(digits)) : readWhole<double>(digits))
      return {&java::type(isFloat ? "float" : "double"), b.number(*value)};
    fail(fmt::format("`{}` is no number", text));
  }
  default:
    return text == "null" ? defaultOf(java::type("null"))
                          : Operand{&java::type("boolean"), b.boolean(text == "true")};
  }
}

Operand Compiler::self(const TypeName &name) {
  const JavaType &wanted = name.name.empty() ? frame->owner->type : typeOf(name);
  Operand found;
  searchOutward([&](const Class &scope, const Operand &object) {
    if (&scope.type == &wanted)
      found = scope.isStep ? defaultOf(wanted) : object;
    return &scope.type == &wanted;
  });
  if (found.value == Ref::None)
    fail("there is no `this` here");
  return found;
}

Operand Compiler::assignment(const Node &node) {
  Place place = placeOf(node[0]);
  if (node.text.empty()) {
    Operand value = evaluateAs(node[1], *place.type);
    place.write(value);
    return value.row ? place.read() : value;
  }
  Operand before = place.read();
  Operand change = node.kind == Kind::Assign ? evaluate(node[1]) : Operand{&java::type("int"), b.integer(1)};
  pointAt(node);
  if (node.kind == Kind::Increment && !isNumber(*place.type))
    fail(fmt::format("a {} cannot be counted up or down", simpleName(*place.type)));
  Operand after = cast(cast(operate(node.text, before, change), unboxed(*place.type)), *place.type);
  place.write(after);
  return node.isPostfix ? before : after;
}

static const JavaType &commonClass(const JavaType &a, const JavaType &b) {
  if (b.isSubtypeOf(a))
    return a;
  if (a.isSubtypeOf(b))
    return b;
  for (const JavaType *base : a.supertypes)
    if (const JavaType &common = commonClass(*base, b); &common != &java::type("Object"))
      return common;
  return java::type("Object");
}

Operand Compiler::conditional(const Node &node) {
  Ref test = condition(evaluate(node[0]));
  auto known = facts.conditionalTypes.find(&node);
  if (known == facts.conditionalTypes.end()) {
    // Each branch converts to a type that depends on both, so this walk only finds that type.
    Operand sides[2];
    nested([&] { sides[0] = evaluate(node[1]), sides[1] = evaluate(node[2]); });
    const JavaType &a = *sides[0].type, &z = *sides[1].type;
    auto isIntConstant = [&](size_t side) {
      return sides[side].type->name == "int" && node[side + 1].kind == Kind::Literal;
    };
    const JavaType *type = &a;
    if (&a != &z && &unboxed(a) == &unboxed(z))
      type = &unboxed(a);
    else if (&a != &z && isNumber(a) && isNumber(z))
      type = isIntConstant(1) && unboxed(a).name == "char"   ? &unboxed(a)
             : isIntConstant(0) && unboxed(z).name == "char" ? &unboxed(z)
                                                             : &promoted(a, z);
    else if (&a != &z)
      type = &commonClass(boxed(a), boxed(z));
    pointAt(node);
    if (a.storage == Type::Void || z.storage == Type::Void)
      fail("both sides of `:` must give a value");
    facts.conditionalTypes[&node] = type;
    facts.isRevised = true;
    return {type, b.get(b.variable(defaultOf(*type).value))};
  }

  const JavaType &type = *known->second;
  if (std::optional<int64_t> chosen = constantInteger(test))
    return cast(evaluate(node[*chosen ? 1 : 2]), type);
  Ref result = b.variable(b.null(type.storage));
  auto branch = [&](const Node &side) { b.set(result, plain(cast(evaluate(side), type))); };
  when(test, [&] { branch(node[1]); }, [&] { branch(node[2]); });
  return {&type, b.get(result)};
}

Operand Compiler::newArray(const JavaType &type, std::span<const Ref> lengths) {
  JavaValue array = emitArrayOfLength(b, *type.item, lengths[0]);
  if (lengths.size() > 1)
    b.repeat(lengths[0], [&](Ref index) {
      emitSetArrayItem(b, array, index, concrete(newArray(*type.item, lengths.subspan(1))));
    });
  return {&type, array.value};
}

} // namespace ktrc::frontend::janino
