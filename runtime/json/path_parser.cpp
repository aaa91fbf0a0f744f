#include "runtime/base/error.h"
#include "runtime/json/path.h"
#include "runtime/regex/regex.h"

#include <charconv>

namespace ktrc::json {
namespace {

/// In the order of `Condition::Kind`.
constexpr Str relations[] = {"==", "!=", "<=",  "<",        ">=",   ">",
                             "=~", "in", "nin", "contains", "size", "empty"};

class PathParser {
public:
  explicit PathParser(Str text) : whole(trimAscii(text)), rest(whole) {}

  Path parse() {
    Path path;
    // A path with no `$` is read as if it began with `$.`.
    if (!take("$") && !take("@"))
      path.push_back(afterDot(false));
    addSteps(path, false);
    if (!rest.empty())
      refuse("expected '.' or '['");
    return path;
  }

private:
  [[noreturn]] void refuse(std::string_view problem) const {
    fail("the JSONPath '{}' is wrong at character {}: {}", whole, whole.size() - rest.size() + 1, problem);
  }

  Str cut(size_t size) {
    return std::exchange(rest, rest.substr(std::min(size, rest.size()))).substr(0, size);
  }
  Str peek() { return rest = trimAscii(rest); }

  bool take(Str token) {
    if (!equalsIgnoringAsciiCase(peek().substr(0, token.size()), token))
      return false;
    cut(token.size());
    return true;
  }

  void expect(Str token) {
    if (!take(token))
      refuse(fmt::format("expected '{}'", token));
  }

  bool isAtQuote() { return peek().starts_with('\'') || rest.starts_with('"'); }

  /// What stands between the next character and its twin.
  std::string delimited(bool keepsBackslashes = false) {
    const char delimiter = cut(1)[0];
    std::string text;
    while (!rest.starts_with(delimiter)) {
      if (rest.empty())
        refuse(fmt::format("expected a closing {}", delimiter));
      text += rest.starts_with('\\') ? cut(2).substr(!keepsBackslashes) : cut(1);
    }
    cut(1);
    return text;
  }

  std::optional<int64_t> index() {
    int64_t value = 0;
    peek();
    auto [stop, error] = std::from_chars(rest.begin(), rest.end(), value);
    cut(stop - rest.begin());
    return error == std::errc() ? std::optional(value) : std::nullopt;
  }

  PathStep inBrackets() {
    PathStep step;
    if (take("*")) {
      step.kind = PathStep::Kind::Wildcard;
    } else if (take("?")) {
      step.kind = PathStep::Kind::Filter;
      step.condition = std::make_shared<Condition>(joined(Condition::Kind::Or));
    } else if (isAtQuote()) {
      do
        step.names.push_back(delimited());
      while (take(",") && isAtQuote());
    } else if (std::optional<int64_t> next = index(); take(":")) {
      step.kind = PathStep::Kind::Slice;
      step.indexes = {next.value_or(0), index().value_or(INT64_MAX)};
    } else {
      step.kind = PathStep::Kind::Indexes;
      for (; next; next = take(",") ? index() : std::nullopt)
        step.indexes.push_back(*next);
      if (step.indexes.empty())
        refuse("expected an index, a name in quotes, '*' or a filter");
    }
    expect("]");
    return step;
  }

  PathStep afterDot(bool isInFilter) {
    bool isDeep = take(".");
    PathStep step;
    if (take("[")) {
      step = inBrackets();
    } else if (take("*")) {
      step.kind = PathStep::Kind::Wildcard;
    } else {
      Str name = cut(rest.find_first_of(isInFilter ? ".[ <>=!&|)]" : ".["));
      if (name.empty())
        refuse("expected a name");
      if (name.ends_with("()") || (isInFilter && name.ends_with('(')))
        refuse("JSON input gives no value for functions");
      step.names.emplace_back(name);
    }
    step.isDeep = isDeep;
    return step;
  }

  void addSteps(Path &path, bool isInFilter) {
    while (rest.starts_with('.') || rest.starts_with('['))
      path.push_back(cut(1) == "." ? afterDot(isInFilter) : inBrackets());
  }

  std::string literal() {
    Arena arena;
    std::string token;
    if (isAtQuote()) {
      TextBuilder quoted = TextBuilder::start(arena, 16);
      appendQuoted(arena, quoted, arena.copy(delimited()));
      token = quoted.view();
    } else {
      token = cut(rest.find_first_of(" ,)]&|<>=!"));
      char *stop = nullptr;
      strtod(token.c_str(), &stop);
      if (token != "true" && token != "false" && token != "null" && (!startsNumber(token[0]) || *stop))
        refuse("expected a path, a number, text in quotes, true, false or null");
    }
    token.reserve(token.size() + overread);
    return token;
  }

  Operand operand() {
    Operand result;
    if (bool isFromItem = take("@"); isFromItem || take("$")) {
      result.kind = isFromItem ? Operand::Kind::FromItem : Operand::Kind::FromRoot;
      addSteps(result.path, true);
    } else if (take("[")) {
      for (; !take("]"); take(","))
        result.tokens.push_back(literal());
    } else {
      result.tokens.push_back(literal());
    }
    return result;
  }

  std::shared_ptr<const Regex> pattern() {
    if (!peek().starts_with('/'))
      refuse("expected a regular expression between slashes");
    std::string source = delimited(true);
    return std::make_shared<Regex>(take("i") ? "(?i)" + source : source);
  }

  Condition term() {
    constexpr int mostTerms = 500;
    if (++terms > mostTerms)
      refuse("it has too many terms");
    Condition result = {Condition::Kind::Exists};
    if (take("!")) {
      result.kind = Condition::Kind::Not;
      result.parts.push_back(term());
    } else if (take("(")) {
      result = joined(Condition::Kind::Or);
      expect(")");
    } else {
      result.left = operand();
      for (size_t i = 0; i < std::size(relations) && result.kind == Condition::Kind::Exists; ++i)
        if (take(relations[i]))
          result.kind = static_cast<Condition::Kind>(i);
      if (result.kind == Condition::Kind::Matches)
        result.pattern = pattern();
      else if (result.kind != Condition::Kind::Exists)
        result.right = operand();
    }
    return result;
  }

  Condition joined(Condition::Kind kind) {
    const bool isOr = kind == Condition::Kind::Or;
    Condition result = {kind};
    do
      result.parts.push_back(isOr ? joined(Condition::Kind::And) : term());
    while (take(isOr ? "||" : "&&"));
    return std::move(result.parts.size() == 1 ? result.parts[0] : result);
  }

  Str whole;
  Str rest;
  int terms = 0;
};

} // namespace

Path parsePath(Str text) { return PathParser(text).parse(); }

} // namespace ktrc::json
