// The script's RegExp, and the methods of strings that take one, on the built-ins of the native tier.
#include "runtime/number/java_number.h"
#include "runtime/quickjs/fields.h"
#include "runtime/quickjs/java_bridge.h"

extern "C" ktrc::Builtin::Function ktrc_js_regex_copy, ktrc_js_regex_exec, ktrc_js_regex_flags,
    ktrc_js_regex_last_index, ktrc_js_regex_match, ktrc_js_regex_new, ktrc_js_regex_replace,
    ktrc_js_regex_scan, ktrc_js_regex_search, ktrc_js_regex_set_last_index, ktrc_js_regex_source,
    ktrc_js_regex_split, ktrc_js_regex_test, ktrc_js_scan_arguments, ktrc_js_scan_count, ktrc_js_scan_replace;

namespace ktrc::quickjs {
namespace {

using javascript::Item;
using javascript::Table;

bool isRegex(JSValue value) { return JS_GetClassID(value) == RegexClass; }

Value objectOf(JSValue regex) {
  if (!isRegex(regex))
    Engine::raise("TypeError", "a method of RegExp was called on something else");
  return static_cast<const java::TypedValue *>(JS_GetOpaque(regex, RegexClass))->value;
}

const Table *tableIn(Value value) {
  return value.isNull() ? nullptr : static_cast<const Table *>(value.object);
}

class Regexes {
public:
  explicit Regexes(Engine &engine) : engine(engine) {}

  Handle construct(const Call &call) {
    static const java::JavaType &object = java::type("Object");
    auto textOf = [&](JSValue value) {
      return JS_IsUndefined(value) ? Value::ofText(engine.context.arena.copy(Str()))
                                   : engine.textValue(value);
    };
    Value made = isRegex(call[0]) ? engine.invoke(ktrc_js_regex_copy, {objectOf(call[0])})
                                  : engine.invoke(ktrc_js_regex_new, {textOf(call[0]), textOf(call[1])});
    Handle regex = engine.own(JS_NewObjectClass(engine.js, RegexClass));
    engine.java->attach(regex, {&object, made});
    return regex;
  }

  Handle exec(const Call &call) {
    return matchBy(ktrc_js_regex_exec, call.self, call[0], lastIndex(call.self));
  }
  Handle match(const Call &call) {
    return matchBy(ktrc_js_regex_match, asRegex(call[0]), call.self, lastMatch);
  }

  Handle test(const Call &call) {
    int64_t from = lastIndex(call.self);
    Handle subject = stringOf(call[0]);
    bool found = invoke(ktrc_js_regex_test, {objectOf(call.self), engine.textValue(subject)}).integer;
    if (found)
      remember(call.self, subject, from);
    return Handle::of(found);
  }

  Handle search(const Call &call) {
    Handle subject = stringOf(call.self), regex = asRegex(call[0]);
    int64_t index = invoke(ktrc_js_regex_search, {objectOf(regex), engine.textValue(subject)}).integer;
    if (index >= 0)
      remember(regex, subject, 0);
    return Handle::number(static_cast<double>(index));
  }

  Handle split(const Call &call) {
    uint32_t limit = INT32_MAX;
    if (!JS_IsUndefined(call[1]))
      checked(JS_ToUint32(engine.js, &limit, call[1]));
    return scriptValueOf(
        engine, *tableIn(invoke(ktrc_js_regex_split,
                                {objectOf(call[0]), engine.textValue(call.self), Value::ofInteger(limit)})));
  }

  Handle replace(const Call &call) {
    Handle subject = stringOf(call.self);
    Value text = engine.textValue(subject);
    if (JS_IsFunction(engine.js, call[1]))
      return replaceByCalling(call[0], subject, text, call[1]);
    Value replaced = invoke(ktrc_js_regex_replace, {objectOf(call[0]), text, engine.textValue(call[1])});
    if (replaced.data == text.data)
      return subject;
    remember(call[0], subject, lastMatch);
    return engine.string(replaced.text());
  }

  int64_t lastIndex(JSValue regex) { return invoke(ktrc_js_regex_last_index, {objectOf(regex)}).integer; }
  Str flags(JSValue regex) { return invoke(ktrc_js_regex_flags, {objectOf(regex)}).text(); }
  Str source(JSValue regex) { return invoke(ktrc_js_regex_source, {objectOf(regex)}).text(); }

  /// A group of the latest match, for `RegExp.$1`. So that other scripts pay nothing, the match is made
  /// again.
  Handle latestGroup(int64_t group) {
    if (!isRegex(latestRegex))
      return engine.string("");
    Value regex = invoke(ktrc_js_regex_copy, {objectOf(latestRegex)}), text = engine.textValue(latestSubject);
    invoke(ktrc_js_regex_set_last_index, {regex, Value::ofInteger(std::max<int64_t>(latestFrom, 0))});
    const Table *groups = tableIn(invoke(ktrc_js_regex_exec, {regex, text}));
    if (latestFrom == lastMatch) {
      Value scan = invoke(ktrc_js_regex_scan, {regex, text});
      int64_t count = invoke(ktrc_js_scan_count, {scan}).integer;
      if (group < std::ssize(*groups))
        groups = tableIn(invoke(ktrc_js_scan_arguments, {scan, Value::ofInteger(count - 1)}));
    }
    const Item &item = groups->at(group);
    return engine.string(item.kind() == javascript::Kind::String ? item.value.text() : "");
  }

private:
  static constexpr int64_t lastMatch = -1;

  /// What these built-ins make is soon copied, and so stays out of the heap.
  Value invoke(Builtin::Function *builtin, std::initializer_list<Value> arguments) {
    HeapScope scratch(engine.context, nullptr);
    return engine.invoke(builtin, arguments);
  }

  Handle stringOf(JSValue value) { return engine.own(JS_ToString(engine.js, value)); }
  Handle asRegex(JSValue value) {
    if (isRegex(value))
      return engine.copy(value);
    Handle source = stringOf(value);
    JSValue argument = source;
    return construct({JS_UNDEFINED, {&argument, 1}});
  }

  void remember(JSValue regex, JSValue subject, int64_t from) {
    latestRegex = engine.copy(regex);
    latestSubject = engine.copy(subject);
    latestFrom = from;
  }

  Handle matchBy(Builtin::Function *builtin, JSValue regex, JSValue given, int64_t from) {
    Handle subject = stringOf(given);
    const Table *groups = tableIn(invoke(builtin, {objectOf(regex), engine.textValue(subject)}));
    if (!groups)
      return Handle::null();
    remember(regex, subject, from);
    Handle array = scriptValueOf(engine, *groups);
    if (!groups->properties().empty()) {
      checked(JS_DefinePropertyValue(engine.js, array, indexName,
                                     scriptValueOf(engine, groups->properties()[0].item).release(),
                                     JS_PROP_C_W_E));
      checked(JS_DefinePropertyValue(engine.js, array, inputName, subject.release(), JS_PROP_C_W_E));
    }
    return array;
  }

  Handle replaceByCalling(JSValue regex, JSValue subject, Value text, JSValue function) {
    Value scan = invoke(ktrc_js_regex_scan, {objectOf(regex), text});
    std::vector<Item> pieces;
    std::vector<Handle> owned;
    std::vector<JSValue> arguments;
    for (int64_t i = 0, count = invoke(ktrc_js_scan_count, {scan}).integer; i < count; ++i) {
      std::span<Item> items =
          tableIn(invoke(ktrc_js_scan_arguments, {scan, Value::ofInteger(i)}))->denseItems();
      owned.clear();
      arguments.clear();
      for (const Item &item : items.first(items.size() - 1))
        arguments.push_back(owned.emplace_back(scriptValueOf(engine, item)));
      arguments.push_back(subject);
      remember(regex, subject, static_cast<int64_t>(items[items.size() - 2].value.number));
      Handle piece = engine.own(
          JS_Call(engine.js, function, JS_UNDEFINED, static_cast<int>(arguments.size()), arguments.data()));
      pieces.push_back(Item::of(engine.text(piece)));
    }
    HeapScope scratch(engine.context, nullptr);
    Table &replacements = javascript::makeArray(engine.context, pieces.size());
    for (const Item &piece : pieces)
      replacements.push(engine.context, piece);
    return engine.string(invoke(ktrc_js_scan_replace, {scan, Value::ofObject(&replacements)}).text());
  }

  Engine &engine;
  JSAtom indexName = engine.atom("index"), inputName = engine.atom("input");
  Handle latestRegex;
  Handle latestSubject;
  int64_t latestFrom = 0;
};

} // namespace

void addRegexes(Engine &engine) {
  auto regexes = std::make_shared<Regexes>(engine);
  auto bound = [&](Handle (Regexes::*method)(const Call &)) { return std::bind_front(method, regexes); };
  JSValue prototype =
      engine.defineClass(RegexClass, "RegExp", JavaBridge::finalize, bound(&Regexes::construct));
  Handle constructor = engine.get(engine.global, "RegExp");
  engine.define(engine.host, "regex", engine.copy(constructor));
  for (int64_t group = 0; group <= 9; ++group)
    engine.defineAccessor(constructor, group ? fmt::format("${}", group) : "lastMatch",
                          [=](const Call &) { return regexes->latestGroup(group); });

  engine.defineMethod(prototype, "exec", bound(&Regexes::exec));
  engine.defineMethod(prototype, "test", bound(&Regexes::test));
  engine.defineMethod(prototype, "toString", [&engine, regexes](const Call &call) {
    return engine.string(fmt::format("/{}/{}", regexes->source(call.self), regexes->flags(call.self)));
  });
  engine.defineAccessor(prototype, "source", [&engine, regexes](const Call &call) {
    return engine.string(regexes->source(call.self));
  });
  for (const char *flag : {"global", "ignoreCase", "multiline"})
    engine.defineAccessor(prototype, flag, [=](const Call &call) {
      return Handle::of(regexes->flags(call.self).find(flag[0]) != Str::npos);
    });
  engine.defineAccessor(
      prototype, "lastIndex",
      [=](const Call &call) { return Handle::number(static_cast<double>(regexes->lastIndex(call.self))); },
      [&](const Call &call) {
        engine.invoke(ktrc_js_regex_set_last_index,
                      {objectOf(call.self), Value::ofInteger(truncateToLong(engine.number(call[0])))});
        return Handle();
      });

  Handle strings = engine.prototypeOf("String");
  engine.defineMethod(strings, "match", bound(&Regexes::match));
  engine.defineMethod(strings, "search", bound(&Regexes::search));
  for (auto [name, method] : {std::pair("split", &Regexes::split), {"replace", &Regexes::replace}})
    engine.defineMethod(strings, name,
                        [&engine, withRegex = bound(method),
                         standard = engine.get(strings, name).release()](const Call &call) {
                          return isRegex(call[0]) ? withRegex(call)
                                                  : engine.call(standard, {call[0], call[1]}, call.self);
                        });
}

} // namespace ktrc::quickjs
