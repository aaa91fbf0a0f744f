// The calls that reach the runtime: the library's `$` functions, and Kettle's functions.
#include "frontend/javascript/native/compiler.h"
#include "runtime/javascript/kettle_functions.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace ktrc::frontend::js {

static Arguments from(const Arguments &arguments, size_t first) {
  return {arguments.begin() + static_cast<ptrdiff_t>(std::min(first, arguments.size())), arguments.end()};
}

/// library/README.md describes each.
JsValue Compiler::callIntrinsic(const std::string &name, const Arguments &arguments) {
  auto text = [&](size_t index) { return constantText(arguments.at(index)).value(); };
  auto rest = [&](size_t index) { return from(frame->arguments, std::stoul(text(index))); };
  if (name == "$")
    return callBuiltin(text(0), from(arguments, 1));
  if (name == "$text")
    return of(stringShape, toText(arguments[0]));
  if (name == "$integer")
    return whole(call("js.clamp_integer", {toInteger(arguments[0])}), 41);
  if (name == "$primitive")
    return toPrimitive(arguments[0], Hint::None);
  if (name == "$unwrap")
    return unwrap(arguments[0]);
  if (name == "$wrap")
    return of(arguments[0].shape() | wrapperBit, withFraction(arguments[0]).payload());
  if (name == "$key")
    return whole(arguments[0].payload());
  if (name == "$regex")
    return regexOf(arguments[0], arguments[1]);
  if (name == "$is")
    return of(booleanShape, test(arguments[0], [&](Shape shape) { return familyOf(shape) == text(1); }));
  if (name == "$as")
    return narrow(unwrap(arguments[0]), [&](Shape shape) { return familyOf(shape) == text(1); });
  if (name == "$isTable")
    return of(booleanShape, test(arguments[0], isTable));
  if (name == "$asTable")
    return narrow(arguments[0], isTable);
  if (name == "$count")
    return number(static_cast<double>(frame->arguments.size()));
  if (name == "$each") {
    for (const JsValue &argument : rest(0))
      callValue(arguments[1], undefined(), {argument});
    return undefined();
  }
  if (name == "$forward")
    return callValue(arguments[0], arguments[1], rest(2));
  if (name == "$apply")
    return dispatch(arguments[0], [&](const JsValue &callee) {
      const ShapeInfo &info = facts[callee.shape()];
      if (callee.kind() != Kind::Function || !info.script || mentionsArguments((*info.function)[1]))
        refuse("a computed list of arguments");
      Arguments items;
      while (items.size() < (*info.function)[0].children.size())
        items.push_back(getMember(arguments[2], number(static_cast<double>(items.size()))));
      return callValue(callee, arguments[1], items);
    });
  if (name == "$usesLastMatch")
    return boolean(mentioned.contains("RegExp."));
  if (name == "$lastMatch") {
    if (!arguments.empty())
      assign(global("#last match"), arguments[0]);
    return read(global("#last match"));
  }
  if (name == "$throw")
    raise(text(0), toText(arguments[1]));
  if (name == "$refuse")
    refuse(text(0));
  if (name == "$host")
    return host(text(0), arguments.size() > 1 ? toInteger(arguments[1]) : Ref::None);
  if (name == "$hostName")
    return dispatch(arguments[0], [&](const JsValue &single) { return string(familyOf(single.shape())); });
  if (name == "$newDate")
    return of(makeShape(Kind::Date, Type::Object),
              b.call("struct.new", {b.string("Date"), b.string("-"), toNumber(arguments[0])}));
  if (name == "$error")
    return newTable(Kind::Error);
  if (name == "$record")
    return of(facts.shapeOf(Kind::Record, Type::Void, place(), {.name = text(0)}));
  if (name == "$step")
    return of(makeShape(Kind::Host, Type::Object), b.currentStep());
  if (name == "$runtimeCanPrint" || name == "$runtimeCanStringify")
    return boolean(holdsOnly(arguments[0].shapes, [&](Shape shape) {
      if (name == "$runtimeCanPrint")
        return kindOf(shape) <= Kind::Object && !facts[shape].named.contains("toString");
      return kindOf(shape) <= Kind::Function && !facts[shape].named.contains("toJSON");
    }));
  if (name == "$parseJson") {
    Shape array = facts.shapeOf(Kind::Array, Type::Object, place(), {});
    Shape object = facts.shapeOf(Kind::Object, Type::Object, place(), {});
    Shapes any = {nullShape, booleanShape, numberShape, stringShape, array, object};
    facts.learn(facts[array].items, any);
    facts.learn(facts[object].items, any);
    Ref source = toText(arguments[0]);
    return loadItem(
        located([&] { return call("js.parse_json", {source, b.integer(array), b.integer(object)}); }), any);
  }
  return callRowIntrinsic(name, arguments);
}

JsValue Compiler::callBuiltin(const std::string &signature, const Arguments &arguments) {
  size_t colon = signature.find(':');
  std::string name = signature.substr(0, colon),
              gives = colon == std::string::npos ? "" : signature.substr(colon + 1);
  const Builtin &builtin = *findBuiltin(name);
  std::vector<Ref> operands;
  for (const JsValue &argument : arguments)
    operands.push_back(
        toType(argument, builtin.parameters[std::min(operands.size(), builtin.parameters.size() - 1)]));
  Ref result = located([&] {
    return builtin.result == Type::Any ? b.callAs(Type::Number, name, operands) : call(name, operands);
  });

  bool mayBeNull = gives.ends_with('?');
  gives.resize(gives.size() - mayBeNull);
  JsValue value;
  if (result == Ref::None) {
    return undefined();
  } else if (gives == "java") {
    value = fromJava({&java::fieldType(builtin.result), result}, false);
  } else if (gives == "same") {
    value = of(arguments[0].shape(), result);
  } else if (gives == "regExp") {
    value = of(makeShape(Kind::Regex, Type::Object), result);
  } else if (!gives.empty()) {
    value = of(facts.shapeOf(Kind::Array, Type::Object, place(), {}), result);
    ShapeInfo &info = facts[value.shape()];
    facts.learn(info.items, gives == "callback" ? Shapes{stringShape, numberShape} : Shapes{stringShape});
    if (gives == "match") {
      facts.learn(info.named["index"], {numberShape});
      facts.learn(info.named["input"], {stringShape});
    }
  } else {
    Type type = b.typeOf(result);
    value = type == Type::Integer ? whole(result, 41)
                                  : of(type == Type::String   ? stringShape
                                       : type == Type::Number ? numberShape
                                                              : booleanShape,
                                       result);
  }
  return mayBeNull ? orNull(value) : value;
}

/// The letter of the parameter that takes each argument. Nothing if their number does not fit.
static std::optional<std::string> lettersFor(const KettleFunction &function, size_t count) {
  std::string letters(function.parameters);
  std::erase(letters, 't');
  if (letters.ends_with('*') && count + 2 >= letters.size())
    letters.pop_back(), letters.resize(count, letters.back());
  return letters.size() == count && !letters.ends_with('*') ? std::optional(letters) : std::nullopt;
}

JsValue Compiler::callKettle(const std::string &name, const Arguments &arguments) {
  for (const KettleFunction &function : kettleFunctions()) {
    std::optional<std::string> letters =
        function.name == name ? lettersFor(function, arguments.size()) : std::nullopt;
    if (!letters)
      continue;
    auto isGuarded = [&](size_t i) {
      return std::string_view("snbd").find((*letters)[i]) != std::string_view::npos;
    };
    auto anyIs = [&](Shape absent) {
      Ref found = b.boolean(false);
      for (size_t i = 0; i < arguments.size(); ++i)
        if (isGuarded(i))
          found =
              call("boolean.or", {found, test(arguments[i], [&](Shape shape) { return shape == absent; })});
      return found;
    };
    auto fixed = [&](Gives gives) {
      return gives == Gives::NotANumber ? number(NAN)
             : gives == Gives::False    ? boolean(false)
                                        : of(gives == Gives::Null ? nullShape : undefinedShape);
    };
    auto proceed = [&] {
      Arguments present = arguments;
      for (size_t i = 0; i < present.size(); ++i)
        if (isGuarded(i))
          present[i] = narrow(present[i], [](Shape shape) { return !isNullish(shape); });
      return emitKettle(function, *letters, present);
    };
    return choose(
        anyIs(nullShape), [&] { return fixed(function.ifNull); },
        [&] { return choose(anyIs(undefinedShape), [&] { return fixed(function.ifUndefined); }, proceed); });
  }
  std::string problem = fmt::format("`{}` with {} arguments, which it does not take", name, arguments.size());
  warn("script-wrong-arguments", "calls " + problem);
  raise("InternalError", "the script calls " + problem);
}

JsValue Compiler::emitKettle(const KettleFunction &function, const std::string &letters,
                             const Arguments &arguments) {
  static const std::map<char, Type> types = {
      {'s', Type::String}, {'n', Type::Number}, {'b', Type::Boolean}, {'d', Type::Date}};
  std::vector<Ref> operands;
  for (size_t i = 0; i < arguments.size(); ++i)
    operands.push_back(letters[i] != 'o'
                           ? toType(arguments[i], types.at(static_cast<char>(letters[i] | 0x20)))
                           : dispatchTo(Type::String, arguments[i], [&](const JsValue &single) {
                               return isNullish(single.shape()) ? b.null(Type::String) : toText(single);
                             }));
  if (size_t position = function.parameters.find('t'); position != std::string_view::npos)
    operands.insert(operands.begin() + static_cast<ptrdiff_t>(position), b.currentStep());

  auto firstFixed = operands.begin() + function.firstFixed;
  bool canPrepare = !function.prepare.empty() && std::all_of(firstFixed, operands.end(), [&](Ref operand) {
    return b.constantValue(operand);
  });
  Ref result = located([&] {
    if (!canPrepare)
      return b.call(function.builtin, operands);
    std::vector<Ref> quick(operands.begin(), firstFixed);
    quick.insert(quick.begin(),
                 b.once([&] { return b.call(function.prepare, {firstFixed, operands.end()}); }));
    return b.choose(
        b.call("value.is_present", {quick[0]}), [&] { return b.call(function.prepared, quick); },
        [&] { return b.call(function.builtin, operands); });
  });

  switch (function.result) {
  case Gives::String:
    return orNull(of(stringShape, result));
  case Gives::Number:
    return orNull(b.typeOf(result) == Type::Integer ? whole(result, JsValue::storedBits)
                                                    : of(numberShape, result));
  case Gives::Boolean:
    return orNull(of(booleanShape, result));
  case Gives::JavaDate:
    return fromJava({&java::fieldType(Type::Date), result});
  case Gives::Strings: {
    Shape array = facts.shapeOf(Kind::Array, Type::Object, place(), {});
    facts.learn(facts[array].items, {stringShape, nullShape});
    return orNull(of(array, call("js.array_of_texts", {result})));
  }
  default:
    return undefined();
  }
}

} // namespace ktrc::frontend::js
