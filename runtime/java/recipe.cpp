#include "runtime/java/recipe.h"

#include "runtime/base/ascii.h"
#include "runtime/base/builtin_table.h"
#include "runtime/base/error.h"

#include <charconv>
#include <mutex>
#include <unordered_map>

namespace ktrc::java {
namespace {

class RecipeReader {
public:
  RecipeReader(std::string_view text, std::string_view className)
      : whole(text), rest(text), className(className) {}

  Recipe read() {
    Recipe recipe;
    do
      recipe.push_back(readTerm());
    while (take(';'));
    require(rest.empty(), rest);
    return recipe;
  }

private:
  void require(bool condition, std::string_view culprit) const {
    if (!condition)
      fail("the recipe `{}` is wrong at `{}`", whole, culprit);
  }

  bool take(char mark) {
    rest = trimAscii(rest);
    if (!rest.starts_with(mark))
      return false;
    rest.remove_prefix(1);
    return true;
  }

  std::string_view takeUntil(std::string_view marks) {
    std::string_view word = rest.substr(0, rest.find_first_of(marks));
    rest.remove_prefix(word.size());
    return word;
  }

  static Term textTerm(std::string_view text) {
    return {
        .type = Type::String, .value = Value::ofInteger(0), .text = std::string(text).append(overread, 0)};
  }

  template <class T>
  T numberIn(std::string_view word) const {
    T number{};
    require(std::from_chars(word.begin(), word.end(), number).ptr == word.end(), word);
    return number;
  }

  Term readTerm() {
    if (take('\'')) {
      Term term = textTerm(takeUntil("'"));
      require(take('\''), rest);
      return term;
    }
    std::string_view word = takeUntil(":(),;");
    require(!word.empty(), rest);
    if (word == "$class")
      return textTerm(className);
    if (word[0] == '$')
      return {.kind = Term::Kind::Argument, .value = Value::ofInteger(numberIn<int64_t>(word.substr(1)))};
    if (word == "true" || word == "false")
      return {.type = Type::Boolean, .value = Value::ofInteger(word == "true")};
    if (isAsciiDigit(word[0]) || word[0] == '-') {
      if (word.find('.') == word.npos)
        return {.type = Type::Integer, .value = Value::ofInteger(numberIn<int64_t>(word))};
      return {.type = Type::Number, .value = Value::ofNumber(numberIn<double>(word))};
    }
    Type type = take(':') ? readType() : Type::Void;
    return word == "null" ? Term{.type = type} : readCall(word, type);
  }

  Type readType() {
    std::string_view word = takeUntil("(),;");
    std::optional<Type> type = typeNamed(asciiLower(word));
    require(type.has_value(), word);
    return *type;
  }

  Term readCall(std::string_view name, Type type) {
    Term call{.kind = Term::Kind::Call, .type = type, .builtin = findBuiltin(name)};
    require(call.builtin && take('('), name);
    while (!take(')')) {
      call.operands.push_back(readTerm());
      take(',');
    }
    return call;
  }

  std::string_view whole;
  std::string_view rest;
  std::string_view className;
};

} // namespace

const Recipe &recipeFrom(std::string_view text, std::string_view className) {
  static std::mutex mutex;
  static auto &known = *new std::unordered_map<std::string, Recipe>;
  std::string key = std::string(text).append(" in ").append(className);
  std::lock_guard lock(mutex);
  if (auto found = known.find(key); found != known.end())
    return found->second;
  return known.emplace(std::move(key), RecipeReader(text, className).read()).first->second;
}

} // namespace ktrc::java
