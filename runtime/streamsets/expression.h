// The expression language of StreamSets: text with `${...}` in it, after JSP's rules.
//
// A field's type is known only when its record arrives, so expressions are trees that are evaluated over
// fields. The compiler parses each one too, in order to report its faults.
#pragma once

#include "runtime/streamsets/record.h"

#include <string>

namespace ktrc {
class DateFormat;
class TimeZone;
struct Scope;
} // namespace ktrc

namespace ktrc::streamsets {

/// What an expression is evaluated on.
struct Subject {
  Arena &arena;
  const Record *record = nullptr;
  /// For `YYYY()` and its relatives. Null means the default zone.
  const TimeZone *zone = nullptr;
  /// The same for all parts of one expression. Zero means the clock.
  int64_t now = 0;
};

/// From least to most.
enum class Varies : uint8_t { Never, WithTime, WithRecord };

struct Function {
  struct Call;

  Str name;
  size_t arity;
  Varies varies;
  Field (*compute)(const Call &call);
};

struct Function::Call {
  Str text(size_t index) const { return textOf(subject.arena, arguments[index]); }
  int64_t integer(size_t index) const;
  double number(size_t index) const;

  const Subject &subject;
  Arena &arena;
  const Field *arguments;
};

const Function *findFunction(Str name);

class Expression {
public:
  struct Node;

  /// The scope gives the parameters. Throws for bad syntax, and for an unknown name or function.
  Expression(Str text, const Scope &scope);
  Expression(Expression &&) noexcept;
  ~Expression();

  /// A lone `${...}` keeps its type; anything else is text.
  Field evaluate(const Subject &subject) const;
  bool holds(const Subject &subject) const;
  Varies varies() const { return variation; }
  /// A glob pattern for all the texts that it may give.
  std::string pattern() const;

private:
  std::vector<Node> parts;
  Varies variation = Varies::Never;
};

/// The value of a setting that is expanded once. Throws if it needs a record.
std::string expandSetting(Str text, const Scope &scope);

/// It lasts until the thread's next call.
const DateFormat &dateFormat(Str mask, const TimeZone &zone, Str locale = {});
Str formatDate(Arena &arena, const DateFormat &format, int64_t millis);
int64_t parseDate(const DateFormat &format, Str text);
std::string randomUuid();

} // namespace ktrc::streamsets
