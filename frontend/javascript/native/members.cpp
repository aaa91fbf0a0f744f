// Properties and methods: those that a script stores in its arrays and objects, and those of the library.
#include "frontend/javascript/native/compiler.h"
#include "runtime/base/ascii.h"

#include <fmt/core.h>

#include <algorithm>

namespace ktrc::frontend::js {

bool isIndex(const std::string &key) { return !key.empty() && std::ranges::all_of(key, isAsciiDigit); }

/// What Rhino's objects have and the library lacks. Any other name that it lacks is undefined there too.
static bool isBeyondLibrary(const std::string &name) {
  static constexpr std::string_view names =
      " constructor prototype __proto__ __parent__ __defineGetter__ __defineSetter__ isPrototypeOf "
      "propertyIsEnumerable toSource toLocaleString toLocaleTimeString localeCompare anchor big "
      "blink bold fixed fontcolor fontsize italics small strike sub sup compile rhinoException "
      "lineNumber fileName stack ";
  return names.find(" " + name + " ") != std::string_view::npos;
}

JsValue Compiler::newTable(Kind kind, const ShapeInfo &info) {
  return of(facts.shapeOf(kind, Type::Object, place(), info),
            call("js.new_table", {b.boolean(kind == Kind::Array)}));
}

JsValue Compiler::newArray(const Arguments &items) {
  JsValue array = newTable(Kind::Array);
  for (double index = 0; const JsValue &item : items)
    setItem(array, number(index++), item);
  return array;
}

JsValue Compiler::receiver(const JsValue &object, const JsValue &key) {
  for (Shape absent : {nullShape, undefinedShape})
    branch(test(object, [&](Shape shape) { return shape == absent; }), [&] {
      raise("TypeError", fmt::format("Cannot read property \"{}\" from {}", constantText(key).value_or("..."),
                                     absent == nullShape ? "null" : "undefined"));
    });
  return narrow(object, [](Shape shape) { return !isNullish(shape); });
}

/// The library names a member `family_name`.
std::string Compiler::familyOf(Shape shape) {
  static constexpr const char *families[] = {"",       "undefined", "null",    "boolean", "number",
                                             "string", "array",     "object",  "error",   "date",
                                             "regExp", "function",  "function"};
  auto kind = static_cast<size_t>(kindOf(shape));
  return kind < std::size(families) ? families[kind] : facts[shape].name;
}

std::optional<JsValue> Compiler::libraryMember(const JsValue &object, const std::string &name) {
  std::string member = familyOf(object.shape()) + "_" + name;
  if (findInLibrary("get_" + member))
    return callLibrary("get_" + member, object, {});
  const Node *definition = findInLibrary(member);
  if (!definition && object.kind() <= Kind::Regex)
    definition = findInLibrary("object_" + name);
  return definition ? std::optional(libraryValue(*definition)) : std::nullopt;
}

Shapes Compiler::storedUnder(Shape table, const JsValue &key) {
  ShapeInfo &info = facts[table];
  std::optional<std::string> name = constantText(key);
  Shapes shapes = info.items;
  bool isNumeric = key.shapes.every([](Shape shape) { return kindOf(shape) == Kind::Number; });
  for (const auto &[known, stored] : info.named)
    if (name ? known == *name : !isNumeric || kindOf(table) != Kind::Array || info.isTuple)
      shapes.add(stored);
  return shapes;
}

Ref Compiler::itemOf(const std::string &builtin, const JsValue &table, const JsValue &key) {
  JsValue bare = unwrap(key);
  if (!bare.is(numberShape))
    return call(builtin + "_named", {table.payload(), toText(bare)});
  return bare.whole() != Ref::None ? call(builtin, {table.payload(), bare.whole()})
                                   : call(builtin + "_at_number", {table.payload(), bare.payload()});
}

JsValue Compiler::getItem(const JsValue &table, const JsValue &key) {
  Shapes shapes = storedUnder(table.shape(), key);
  if (shapes.all.empty())
    return undefined();
  shapes.all.insert(undefinedShape);
  return loadItem(itemOf("js.item", table, key), shapes);
}

JsValue Compiler::loadItem(Ref item, const Shapes &shapes) {
  JsValue value{.shapes = shapes};
  value.parts[JsValue::TagSlot] = call("js.item_tag", {item});
  for (Shape shape : value.shapes.all)
    if (Type type = storageOf(shape); type != Type::Void && !value.parts.contains(static_cast<int>(type)))
      value.parts[static_cast<int>(type)] =
          b.callAs(type, "js.item_payload", {item, b.integer(static_cast<int>(type))});
  return value;
}

void Compiler::setItem(const JsValue &table, const JsValue &key, JsValue value) {
  checkLifetime(value, 0);
  if (value.shapes.any([](Shape shape) { return kindOf(shape) == Kind::Record; }))
    refuse("a compatible value in an array or object");
  value = withFraction(value);
  ShapeInfo &info = facts[table.shape()];
  std::optional<std::string> name = constantText(key);
  bool isNamed = name && (table.kind() != Kind::Array || info.isTuple || !isIndex(*name));
  facts.learn(isNamed ? info.named[*name] : info.items, value.shapes);

  Ref item = itemOf("js.place", table, key);
  call("js.item_set_tag", {item, tagOf(value)});
  for (auto [slot, payload] : value.parts)
    if (slot >= 0)
      call("js.item_set_payload", {item, b.integer(slot), payload});
}

JsValue Compiler::getMember(const JsValue &object, const JsValue &key) {
  std::optional<std::string> name = constantText(key);
  if (name && isIndex(*name))
    name.reset();
  return dispatch(unwrap(receiver(object, key)), [&](const JsValue &single) {
    Kind kind = single.kind();
    if (kind >= Kind::Java)
      return getJavaMember(single, key);
    if (kind == Kind::Record && name && !frame->script)
      return read(global(fmt::format("#{}.{}", single.shape(), *name)));
    bool isOwn = name && isTable(single.shape()) && facts[single.shape()].named.contains(*name);
    if (std::optional<JsValue> member = name && !isOwn ? libraryMember(single, *name) : std::nullopt)
      return *member;
    if (kind >= Kind::Function || (name && !isOwn && isBeyondLibrary(*name)))
      refuse(fmt::format("`{}` of `{}`", name.value_or("a computed property"), familyOf(single.shape())));
    if (isTable(single.shape()))
      return getItem(single, key);
    return kind == Kind::String && !name ? callLibrary("characterOf", single, {key}) : undefined();
  });
}

void Compiler::setMember(const JsValue &object, const JsValue &key, const JsValue &value) {
  std::optional<std::string> name = constantText(key);
  dispatch(receiver(object, key), [&](const JsValue &single) {
    std::string setter = fmt::format("set_{}_{}", familyOf(single.shape()), name.value_or(""));
    if (findInLibrary(setter)) {
      callLibrary(setter, single, {value});
    } else if (single.kind() == Kind::Record && name && !frame->script) {
      assign(global(fmt::format("#{}.{}", single.shape(), *name)), value);
    } else if (isTable(single.shape())) {
      facts.learn(facts[single.shape()].isChanged);
      setItem(single, key, value);
    } else if (!isPrimitive(single.shape())) {
      refuse("an assignment to a property of a built-in or Java object");
    }
    return undefined();
  });
}

JsValue Compiler::callMethod(const JsValue &object, const JsValue &key, const Arguments &arguments) {
  std::optional<std::string> name = constantText(key);
  return dispatch(unwrap(receiver(object, key)), [&](const JsValue &single) {
    if (single.kind() >= Kind::Java && name)
      return callJava(single, *name, arguments);
    if (facts[single.shape()].isTuple && name && findInLibrary("array_" + *name))
      refuse("an array method on a row");
    JsValue method = single.kind() == Kind::Record && name
                         ? libraryMember(single, *name).value_or(undefined())
                         : getMember(single, key);
    if (single.kind() == Kind::Record && method.is(undefinedShape))
      refuse(fmt::format("the method `{}` of a compatible value", *name));
    branch(test(method, isPrimitive), [&] {
      raise("TypeError",
            fmt::format("Cannot find function {} in {}.", name.value_or("..."), familyOf(single.shape())));
    });
    return callValue(narrow(method, [](Shape shape) { return !isPrimitive(shape); }), single, arguments);
  });
}

bool Compiler::holdsOnly(const Shapes &shapes, ShapeTest test) {
  Shapes reached = shapes;
  for (bool grew = true; std::exchange(grew, false);)
    for (Shape shape : std::set(reached.all)) {
      grew |= reached.add(facts[shape].items);
      for (const auto &entry : facts[shape].named)
        grew |= reached.add(entry.second);
    }
  return reached.every(test);
}

} // namespace ktrc::frontend::js
