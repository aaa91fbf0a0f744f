// The aggregates whose result is one more value like those that they take. A partial result can therefore
// stand in for the rows behind it, and a single row is its own result.
#pragma once

#include "runtime/number/big_number.h"
#include "runtime/relational/key.h"

namespace ktrc {

namespace combiners {

struct First {
  static Value combine(Arena &, Value kept, Value) { return kept; }
};
struct Last {
  static Value combine(Arena &, Value, Value next) { return next; }
};
struct FirstPresent {
  static Value combine(Arena &, Value kept, Value next) { return kept.isNull() ? next : kept; }
};
struct LastPresent {
  static Value combine(Arena &, Value kept, Value next) { return next.isNull() ? kept : next; }
};

template <Type type>
struct Sum {
  static Value combine(Arena &arena, Value kept, Value next) {
    if (kept.isNull() || next.isNull()) [[unlikely]]
      return kept.isNull() ? next : kept;
    if constexpr (type == Type::Integer)
      return Value::ofInteger(static_cast<int64_t>(static_cast<uint64_t>(kept.integer) + next.integer));
    else if constexpr (type == Type::Number)
      return Value::ofNumber(kept.number + next.number);
    else
      return Value::ofText(big::add(arena, {kept.text()}, {next.text()}).encoded);
  }
};

/// Integer stands for instants and Booleans too, and Binary for what `key.attach` made.
template <Type type, bool isMaximum>
struct Extreme {
  static bool less(Value a, Value b) {
    if constexpr (type == Type::Integer)
      return a.integer != b.integer ? a.integer < b.integer : a.size < b.size;
    else if constexpr (type == Type::Number)
      return a.number < b.number ||
             (!(a.number > b.number) && rankOfNumber(a.number) < rankOfNumber(b.number));
    else
      return compareKeys(attachedKey(a.text()), attachedKey(b.text())) < 0;
  }

  static Value combine(Arena &, Value kept, Value next) {
    if (kept.isNull() || next.isNull()) [[unlikely]]
      return kept.isNull() ? next : kept;
    return (isMaximum ? less(kept, next) : less(next, kept)) ? next : kept;
  }
};

template <bool isMaximum, class Visit>
void withExtreme(Type type, Visit visit) {
  if (type == Type::Number)
    visit(Extreme<Type::Number, isMaximum>());
  else if (type == Type::Binary)
    visit(Extreme<Type::Binary, isMaximum>());
  else
    visit(Extreme<Type::Integer, isMaximum>());
}

} // namespace combiners

/// Calls the visitor with the combiner of that name for values of the type, if there is one.
template <class Visit>
void withCombiner(std::string_view name, Type type, Visit visit) {
  using namespace combiners;
  if (name == "first" || name == "same")
    visit(First());
  else if (name == "last")
    visit(Last());
  else if (name == "first_present")
    visit(FirstPresent());
  else if (name == "last_present")
    visit(LastPresent());
  else if (name == "min")
    withExtreme<false>(type, visit);
  else if (name == "max")
    withExtreme<true>(type, visit);
  else if (name == "sum" && type == Type::Integer)
    visit(Sum<Type::Integer>());
  else if (name == "sum" && type == Type::Number)
    visit(Sum<Type::Number>());
  else if (name == "sum")
    visit(Sum<Type::BigNumber>());
}

/// Whether the result is the same for any order of the rows. A sum of Numbers is not.
inline bool ignoresOrder(std::string_view name, Type type) {
  return name == "same" || (name == "sum" && type != Type::Number) ||
         ((name == "min" || name == "max") && type != Type::Binary);
}

} // namespace ktrc
