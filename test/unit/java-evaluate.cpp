// Evaluates chains of calls through the table of Java classes, as the JavaScript engine does, with a
// collection of the heap after each line. A line is `expression`, `name = expression` or `expression => text
// or exception`. RUN: unit-java-evaluate < %S/../java-classes/expressions.txt
#include "runtime/base/ascii.h"
#include "runtime/base/error.h"
#include "runtime/java/invoke.h"
#include "runtime/script/heap.h"

#include <iostream>
#include <map>

using namespace ktrc;
using namespace ktrc::java;

namespace {

class Evaluator {
public:
  Evaluator() { context.heap = &heap; }

  std::string run(std::string_view line) {
    rest = line;
    std::string name(takeWord());
    if (!take('='))
      rest = line, name = "result";
    std::string text;
    try {
      TypedValue &value = variables[name] = expression();
      value.value = kept(context, value.value, value.type->storage);
      for (char c : value.type->storage == Type::Void ? "" : textOf(context, value))
        text += c == '\n' ? "\\n" : std::string(1, c);
    } catch (const Error &error) {
      text = error.kind.empty() ? error.message : error.kind.substr(error.kind.rfind('.') + 1);
    }
    collect();
    return text;
  }

private:
  void collect() {
    heap.arena().allocate(size_t{4} << 20);
    heap.collectIfDue([&](Collector &collector) {
      for (auto &[name, variable] : variables)
        if (variable.type)
          collector.visit(variable.value, variable.type->storage);
    });
    context.arena.reset();
  }

  bool take(char mark) { return (rest = trimAscii(rest)).starts_with(mark) && (rest.remove_prefix(1), true); }
  std::string_view takeUntil(std::string_view marks) {
    std::string_view word = rest.substr(0, rest.find_first_of(marks));
    rest.remove_prefix(word.size());
    return word;
  }
  std::string_view takeWord() { return rest = trimAscii(rest), takeUntil(" .,()="); }

  TypedValue text() {
    std::string text;
    for (; rest[0] != '"'; rest.remove_prefix(1))
      text += rest[0] != '\\' ? rest[0] : (rest.remove_prefix(1), rest[0] == 'n' ? '\n' : rest[0]);
    rest.remove_prefix(1);
    return {&type("String"), Value::ofText(context.arena.copy(text))};
  }

  TypedValue number() {
    std::string digits(takeUntil(",)"));
    if (digits.find('.') != digits.npos)
      return {&type("double"), Value::ofNumber(std::stod(digits))};
    return {&type(digits.ends_with('L') ? "long" : "int"), Value::ofInteger(std::stoll(digits))};
  }

  TypedValue member(const JavaType &owner, std::string_view name, std::vector<TypedValue> arguments) {
    std::vector<const Member *> candidates = findMembers(owner, name);
    Overload chosen{candidates.empty() ? nullptr : candidates[0]};
    if (take('(')) {
      std::vector<const JavaType *> types;
      for (; !take(')'); take(','))
        types.push_back(arguments.emplace_back(expression()).type);
      chosen = resolve(candidates, types, Dialect::Java);
    }
    if (!chosen.member)
      fail("no member {} fits", name);
    return invoke(context, chosen, arguments);
  }

  TypedValue primary() {
    if (take('"'))
      return text();
    if (take('\''))
      return {&type("char"), Value::ofInteger(std::exchange(rest, rest.substr(2))[0])};
    if (isAsciiDigit(rest[0]) || rest[0] == '-')
      return number();
    std::string word(takeWord());
    if (word == "true" || word == "false")
      return {&type("boolean"), Value::ofInteger(word == "true")};
    if (word == "null")
      return {&type("null"), {}};
    if (word == "new")
      return member(type(takeWord()), "new", {});
    return variables.contains(word) ? variables[word] : (take('.'), member(type(word), takeWord(), {}));
  }

  TypedValue expression() {
    TypedValue value = primary();
    while (take('.'))
      value = member(*value.type, takeWord(), {value});
    return value;
  }

  Heap heap;
  Context context;
  std::map<std::string, TypedValue> variables;
  std::string_view rest;
};

} // namespace

int main() {
  Evaluator evaluator;
  int faults = 0;
  for (std::string line; std::getline(std::cin, line);) {
    if (line.empty() || line[0] == '#')
      continue;
    size_t arrow = line.find(" => ");
    std::string actual = evaluator.run(std::string_view(line).substr(0, arrow));
    if (arrow != line.npos && actual != line.substr(arrow + 4)) {
      fmt::print("{}\n  but it gave {}\n", line, actual);
      ++faults;
    }
  }
  return faults > 0;
}
