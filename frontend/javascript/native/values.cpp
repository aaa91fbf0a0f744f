// Making values, testing their shapes, and keeping them in variables of the IR.
#include "frontend/javascript/native/compiler.h"
#include "runtime/base/context.h"
#include "runtime/base/error.h"

#include <algorithm>
#include <cmath>

namespace ktrc::frontend::js {

constexpr int numberSlot = static_cast<int>(Type::Number);

Ref Compiler::call(std::string_view name, std::vector<Ref> arguments) {
  if (name == "boolean.or" || name == "boolean.and")
    for (size_t i = 0; i < 2; ++i)
      if (std::optional<Value> known = b.constantValue(arguments[i]))
        return arguments[(known->integer != 0) == (name == "boolean.or") ? i : 1 - i];
  const Builtin *builtin = findBuiltin(name);
  std::vector<Value> constants;
  for (Ref argument : arguments)
    if (std::optional<Value> constant = b.constantValue(argument))
      constants.push_back(*constant);
  if (builtin && builtin->effect == Effect::Pure && constants.size() == arguments.size() &&
      builtin->result != Type::Void && builtin->result < Type::Object) {
    try {
      Context context;
      Value result;
      builtin->function(context, constants.data(), static_cast<uint32_t>(constants.size()), result);
      return b.constant(builtin->result, result);
    } catch (const Error &) {
      // It fails when a row gets there.
    }
  }
  return b.call(name, std::move(arguments));
}

JsValue Compiler::of(Shape shape, Ref payload) {
  JsValue value{.shapes = {shape}};
  if (payload != Ref::None)
    value.parts[static_cast<int>(storageOf(shape))] = payload;
  return value;
}

JsValue Compiler::number(double value) {
  if (std::fabs(value) >= 0x1p53 || value != std::trunc(value) || (value == 0 && std::signbit(value)))
    return of(numberShape, b.number(value));
  return whole(b.integer(static_cast<int64_t>(value)), value == 0 ? 0 : std::ilogb(value) + 1);
}

JsValue Compiler::whole(Ref integer, int bits) {
  JsValue value{.shapes = {numberShape}, .parts = {{JsValue::WholeSlot, integer}}, .bits = bits};
  value.shapes.hasFraction = false;
  return value;
}

JsValue Compiler::host(const std::string &name, Ref payload) {
  return of(facts.shapeOf(Kind::Host, payload == Ref::None ? Type::Void : Type::Integer, {}, {.name = name}),
            payload);
}

JsValue Compiler::orNull(JsValue value) {
  Ref isNull = call("value.is_null", {value.whole() != Ref::None ? value.whole() : value.payload()});
  if (std::optional<Value> known = b.constantValue(isNull))
    return known->integer ? of(nullShape) : value;
  value.parts[JsValue::TagSlot] = b.call("value.select", {isNull, b.integer(nullShape), tagOf(value)});
  value.shapes.all.insert(nullShape);
  return value;
}

Ref Compiler::tagOf(const JsValue &value) {
  Ref tag = value.part(JsValue::TagSlot);
  return tag != Ref::None ? tag : b.integer(value.shape());
}

Ref Compiler::test(const JsValue &value, ShapeTest matches) {
  auto count = static_cast<size_t>(std::ranges::count_if(value.shapes.all, matches));
  if (count == 0 || count == value.shapes.all.size())
    return b.boolean(count > 0);
  if (2 * count > value.shapes.all.size())
    return negate(test(value, [&](Shape shape) { return !matches(shape); }));
  Ref found = Ref::None;
  for (Shape shape : value.shapes.all)
    if (matches(shape)) {
      Ref hit = call("js.has_shape", {tagOf(value), b.integer(shape)});
      found = found == Ref::None ? hit : call("boolean.or", {found, hit});
    }
  return found;
}

JsValue Compiler::narrow(JsValue value, ShapeTest keeps) {
  std::erase_if(value.shapes.all, [&](Shape shape) { return !keeps(shape); });
  if (value.shapes.all.empty())
    throw Unreachable();
  std::erase_if(value.parts, [&](const auto &part) {
    if (part.first == JsValue::TagSlot)
      return value.isSingle() && !hasIdentityTag(value.shape());
    Type type = part.first == JsValue::WholeSlot ? Type::Number : static_cast<Type>(part.first);
    return !value.shapes.any([&](Shape shape) { return storageOf(shape) == type; });
  });
  value.shapes.hasFraction = value.parts.contains(numberSlot);
  return value;
}

JsValue Compiler::unwrap(JsValue value) {
  if (!value.shapes.any(isWrapper))
    return value;
  value.parts[JsValue::TagSlot] = call("js.and", {tagOf(value), b.integer(wrapperBit - 1)});
  for (Shape shape : std::exchange(value.shapes.all, {}))
    value.shapes.all.insert(shape & ~wrapperBit);
  return narrow(value, [](Shape) { return true; });
}

JsValue Compiler::withFraction(JsValue value) {
  if (Ref integer = value.whole(); integer != Ref::None) {
    value.parts[numberSlot] = call("integer.to_number", {integer});
    value.parts.erase(JsValue::WholeSlot);
    value.shapes.hasFraction = true;
  }
  return value;
}

std::optional<std::string> Compiler::constantText(const JsValue &value) {
  if (value.is(numberShape) && value.whole() != Ref::None)
    if (std::optional<Value> index = b.constantValue(value.whole()))
      return std::to_string(index->integer);
  std::optional<Value> constant = value.is(stringShape) ? b.constantValue(value.payload()) : std::nullopt;
  return constant ? std::optional(std::string(constant->text())) : std::nullopt;
}

Ref Compiler::slotOf(Storage &storage, int slot) {
  auto [found, isNew] = storage.slots.try_emplace(slot);
  if (!isNew)
    return found->second;
  Type type = slot < 0 ? Type::Integer : static_cast<Type>(slot);
  Ref initial = slot == JsValue::TagSlot ? b.integer(undefinedShape) : b.null(type);
  if (storage.persists) {
    Ref given = slot == JsValue::TagSlot ? tagOf(storage.initial)
                : slot == numberSlot     ? withFraction(storage.initial).part(slot)
                                         : storage.initial.part(slot);
    return found->second = b.state([&] { return given != Ref::None ? given : initial; });
  }
  if (!storage.home)
    return found->second = b.sharedVariable(type);
  b.appendTo(*storage.home, [&] { found->second = b.variable(initial); });
  return found->second;
}

Shapes Compiler::store(Storage &storage, JsValue value, const std::set<int> *wanted) {
  if (value.bits > JsValue::storedBits)
    value = withFraction(value);
  auto isWanted = [&](int slot) { return !wanted || wanted->contains(slot); };
  // A reader that may also meet a fraction takes the Number.
  if (value.whole() != Ref::None && isWanted(numberSlot))
    value.parts[numberSlot] = withFraction(value).part(numberSlot);
  value.parts[JsValue::TagSlot] = tagOf(value);
  for (auto [slot, part] : value.parts)
    if (isWanted(slot))
      b.set(slotOf(storage, slot), part);
  return value.shapes;
}

JsValue Compiler::load(Storage &storage, const Shapes &shapes) {
  if (shapes.all.empty())
    throw Unreachable();
  JsValue value{.shapes = shapes};
  auto fetch = [&](int slot) {
    if (!value.parts.contains(slot))
      value.parts[slot] = b.get(slotOf(storage, slot));
  };
  if (!value.isSingle() || hasIdentityTag(value.shape()))
    fetch(JsValue::TagSlot);
  for (Shape shape : shapes.all)
    if (Type type = storageOf(shape); type != Type::Void)
      fetch(type == Type::Number && !shapes.hasFraction ? JsValue::WholeSlot : static_cast<int>(type));
  return value;
}

} // namespace ktrc::frontend::js
