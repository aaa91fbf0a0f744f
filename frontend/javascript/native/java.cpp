// Java's classes as Rhino shows them to a script. The members themselves come from runtime/java/table.h.
#include "frontend/javascript/native/compiler.h"

#include <fmt/core.h>

#include <algorithm>

namespace ktrc::frontend::js {

using java::JavaType;

JsValue Compiler::javaName(const std::string &path) {
  const JavaType *type = path.find('.') == std::string::npos ? nullptr : java::findType(path);
  return of(facts.shapeOf(type ? Kind::JavaClass : Kind::JavaPackage, Type::Void, {},
                          {.name = path, .javaType = type}));
}

JsValue Compiler::fromJava(JavaValue value, bool mayBeNull) {
  const JavaType &type = *value.type;
  if (value.value == Ref::None)
    return undefined();
  if (type.name == "long")
    return withFraction(whole(value.value));
  if (type.isPrimitive())
    return type.storage == Type::Integer
               ? whole(value.value)
               : of(type.storage == Type::Number ? numberShape : booleanShape, value.value);
  JsValue object =
      of(facts.shapeOf(Kind::Java, type.storage, {}, {.name = type.name, .javaType = &type}), value.value);
  return mayBeNull ? orNull(object) : object;
}

JsValue Compiler::getJavaMember(const JsValue &object, const JsValue &key) {
  const ShapeInfo &info = facts[object.shape()];
  std::optional<std::string> name = constantText(key);
  if (object.kind() == Kind::Java && info.javaType->item) {
    JavaValue array = javaValue(object);
    JsValue length = whole(emitArrayLength(b, array));
    if (name == "length")
      return length;
    if (!name || isIndex(*name)) {
      Ref index = toInteger(key);
      return choose(
          call("js.is_within", {index, length.whole()}),
          [&] { return fromJava(emitArrayItem(b, array, index)); }, [&] { return undefined(); });
    }
  }
  if (!name)
    refuse("a computed property of a Java object");
  if (object.kind() == Kind::JavaPackage)
    return javaName(info.name.empty() ? *name : info.name + "." + *name);
  for (const java::Member *member : java::findMembers(*info.javaType, *name))
    if (member->kind == java::Member::Kind::Field && (member->isStatic || object.kind() == Kind::Java))
      return fromJava(
          emitMember(b, {member},
                     member->isStatic ? std::vector<JavaValue>() : std::vector{javaValue(object)}),
          false);
  if (!java::findMembers(*info.javaType, *name).empty())
    return host("JavaMethod");
  if (java::findType(info.name + "." + *name))
    return javaName(info.name + "." + *name);
  refuse(fmt::format("the property `{}` of {}", *name, info.name));
}

JsValue Compiler::withJavaArguments(std::span<const JsValue> arguments, std::vector<JavaValue> converted,
                                    FunctionRef<JsValue(const std::vector<JavaValue> &)> code) {
  if (arguments.empty())
    return code(converted);
  auto convert = [&](const JsValue &single) -> JavaValue {
    if (single.kind() == Kind::Java)
      return javaValue(single);
    if (single.kind() == Kind::Null)
      return {&java::type("null"), b.null(Type::Object)};
    if (single.kind() == Kind::Date)
      return {&java::scriptType(Type::Date), toType(single, Type::Date)};
    if (single.kind() == Kind::Undefined)
      return {&java::scriptType(Type::String), toText(single)};
    if (!isPrimitive(single.shape()))
      refuse("a script's array, object or function as an argument for Java");
    Ref value = single.whole() != Ref::None ? single.whole() : single.payload();
    return {&java::scriptType(b.typeOf(value)), value};
  };
  auto proceed = [&](JavaValue next) {
    std::vector<JavaValue> more = converted;
    more.push_back(next);
    return withJavaArguments(arguments.subspan(1), more, code);
  };
  JsValue value = unwrap(arguments.front());
  // Java's references can be null themselves, which keeps the call out of a branch.
  Shape last = *value.shapes.all.rbegin();
  if (value.shapes.all == std::set{nullShape, last} && (isString(last) || kindOf(last) == Kind::Java)) {
    JavaValue present = convert(narrow(value, [&](Shape shape) { return shape == last; }));
    if (!present.type->counterpart)
      return proceed(
          {present.type,
           b.call("value.select", {test(value, isNullish), b.null(b.typeOf(present.value)), present.value})});
  }
  return dispatch(value, [&](const JsValue &single) { return proceed(convert(single)); });
}

static std::vector<const java::Member *> callableMembers(const JavaType &type, const std::string &name,
                                                         bool onlyStatic) {
  std::vector<const java::Member *> members = java::findMembers(type, name);
  std::erase_if(members, [&](const java::Member *member) {
    return member->kind == java::Member::Kind::Field || (onlyStatic && !member->isStatic);
  });
  return members;
}

JsValue Compiler::callJava(const JsValue &object, const std::string &name, const Arguments &arguments) {
  const ShapeInfo &info = facts[object.shape()];
  if (object.kind() == Kind::JavaPackage && name != "new")
    if (JsValue type = getJavaMember(object, string(name)); type.kind() == Kind::JavaClass)
      return callJava(type, "new", arguments);
  if (object.kind() == Kind::JavaPackage)
    refuse(fmt::format("the Java class {}", info.name));
  bool isInstance = object.kind() == Kind::Java,
       isText = isInstance && info.javaType == &java::type("String");
  std::vector<const java::Member *> members = callableMembers(*info.javaType, name, !isInstance);
  if (!java::findMembers(*info.javaType, "$" + name).empty())
    refuse("a setter of a Java date");
  // Native code shares the bytes of a byte[] with the text or field that they came from.
  auto isBytes = [&](Shape shape) {
    return kindOf(shape) == Kind::Java && facts[shape].javaType->storage == Type::Binary;
  };
  if ((name == "arraycopy" || name == "fill") &&
      std::ranges::any_of(arguments, [&](const JsValue &each) { return each.shapes.any(isBytes); }))
    refuse("a change to a Java byte[]");
  if (members.empty() && isText && findInLibrary("string_" + name))
    return callLibrary("string_" + name, of(stringShape, object.payload()), arguments);
  if (members.empty() && isInstance && info.javaType->storage == Type::Object)
    return callOnSubclass(object, name, arguments);
  if (members.empty())
    refuse(fmt::format("the Java method {}.{}", info.name, name));
  if (isText && name == "equals" && arguments.size() == 1 && arguments[0].shapes.any(isWrapper)) {
    warn("script-field-is-object",
         "passes a field to a Java string's `equals`, which never matches it; pass `\"\" + field`");
    return choose(
        test(arguments[0], isWrapper), [&] { return boolean(false); },
        [&] {
          return callJava(object, name,
                          {narrow(arguments[0], [](Shape shape) { return !isWrapper(shape); })});
        });
  }

  // A numeric field is an object, which Rhino would rather pass as text: `append(field)` gives "7", not
  // "7.0".
  auto isNumericField = [](Shape shape) { return isWrapper(shape) && kindOf(shape) == Kind::Number; };
  Arguments passed = arguments;
  for (size_t i = 0; i < passed.size(); ++i) {
    auto takesText = [&](const java::Member *member) {
      return member->parameters.size() == passed.size() && member->parameters[i] == &java::type("String");
    };
    if (passed[i].shapes.any(isNumericField) && std::ranges::any_of(members, takesText))
      passed[i] = dispatch(arguments[i], [&](const JsValue &single) {
        return isNumericField(single.shape()) ? of(stringShape, toText(single)) : single;
      });
  }

  return withJavaArguments(passed, {}, [&](std::vector<JavaValue> converted) {
    std::vector<const JavaType *> types;
    std::string spelt;
    for (const JavaValue &argument : converted)
      spelt += (spelt.empty() ? "" : ", ") + types.emplace_back(argument.type)->name;
    java::Overload overload = java::resolve(members, types, java::Dialect::Rhino);
    if (!overload.member) {
      std::string method = fmt::format("{}.{}({})", info.name, name, spelt);
      // One of several shapes may never occur, so it must not cost the script its tier.
      if (std::ranges::all_of(arguments, &JsValue::isSingle))
        refuse("the Java method " + method);
      raise("InternalError", fmt::format("Can't find method {}, among those that ktrc has.", method));
    }
    if (!overload.member->isStatic)
      converted.insert(converted.begin(), javaValue(object));
    Ref result = located([&] { return emitMember(b, overload, converted).value; });
    return fromJava({overload.member->result, result}, name != "new");
  });
}

/// Rhino looks at an object's own class, so what a list gives as an Object still has all its methods.
JsValue Compiler::callOnSubclass(const JsValue &object, const std::string &name, const Arguments &arguments) {
  JavaValue value = javaValue(object);
  std::vector<const JavaType *> candidates;
  auto fits = [&](const JavaType *type) {
    return type->isSubtypeOf(*value.type) &&
           std::ranges::any_of(callableMembers(*type, name, false), [&](const java::Member *member) {
             return !member->isStatic && member->parameters.size() == arguments.size();
           });
  };
  for (const JavaType *type : java::allClasses())
    if (fits(type) && std::ranges::none_of(type->supertypes, fits))
      candidates.push_back(type);
  if (candidates.empty())
    refuse(fmt::format("the Java method {}.{}", value.type->name, name));
  auto tryFrom = [&](auto &self, size_t i) -> JsValue {
    if (i == candidates.size())
      raise("TypeError", fmt::format("Cannot find function {} in this Java object.", name));
    auto asCandidate = [&] {
      return callJava(fromJava({candidates[i], emitConversion(b, value, *candidates[i]).value()}, false),
                      name, arguments);
    };
    return choose(emitInstanceOf(b, value, *candidates[i]), asCandidate, [&] { return self(self, i + 1); });
  };
  return tryFrom(tryFrom, 0);
}

} // namespace ktrc::frontend::js
