// Chooses among overloads. Java takes the most specific of those that need the least drastic conversions.
// Rhino weighs each argument's conversion, and takes the lightest.
#include "runtime/java/primitive_rank.h"

#include <algorithm>

namespace ktrc::java {
namespace {

constexpr int impossible = 99;

bool convertsWithoutBoxing(const JavaType &from, const JavaType &to) {
  return from.isSubtypeOf(to) || widens(from, to);
}

int scriptWeight(const JavaType &from, const JavaType &to) {
  int rank = rankOf(to);
  bool isText = &to == &type("String"), isObject = &to == &type("Object");
  switch (from.storage) {
  case Type::String:
    return isText ? 1 : type("String").isSubtypeOf(to) ? 2 : to.name == "char" ? 3 : rank ? 4 : impossible;
  case Type::Boolean:
    return to.name == "boolean" ? 1 : &to == &type("Boolean") ? 2 : isObject ? 3 : isText ? 4 : impossible;
  case Type::Date:
    return &to == &type("Date") ? 1 : isObject ? 2 : isText ? 3 : rank ? 3 + rank : impossible;
  default:
    if (rank)
      return rank == 1 ? 1 : 1 + rank;
    if (&to == &type("Number") || (to.counterpart && to.isSubtypeOf(type("Number"))))
      return 2;
    return isText ? 9 : isObject ? 10 : impossible;
  }
}

int rhinoWeight(const JavaType &from, const JavaType &to) {
  if (from.kind == JavaType::Kind::Script)
    return scriptWeight(from, to);
  // A method's primitive result is a script's number or boolean.
  if (from.isPrimitive())
    return scriptWeight(scriptType(from.storage), to);
  if (from.isSubtypeOf(to))
    return 0;
  if (&to == &type("String"))
    return 2;
  if (from.counterpart == &to && !rankOf(to))
    return 1;
  bool mayBeNumber = from.isSubtypeOf(type("Number")) || &from == &type("Object") || from.counterpart == &to;
  return rankOf(to) && mayBeNumber && from.kind != JavaType::Kind::Null ? 2 + rankOf(to) : impossible;
}

class Chooser {
public:
  Chooser(TypeList arguments, Dialect dialect) : arguments(arguments), dialect(dialect) {}

  Overload choose(std::span<const Member *const> candidates, bool boxes, bool packs) const {
    Overload best;
    for (const Member *member : candidates)
      if (Overload each{member, packs}; fits(each, boxes) && (!best.member || isBetter(each, best)))
        best = each;
    return best;
  }

private:
  bool fits(Overload overload, bool boxes) const {
    const Member &member = *overload.member;
    size_t count = member.parameters.size();
    if (member.kind == Member::Kind::Field ||
        (overload.packsArguments ? !member.isVariadic || arguments.size() + 1 < count
                                 : arguments.size() != count))
      return false;
    for (size_t i = 0; i < arguments.size(); ++i) {
      const JavaType &from = *arguments[i], &to = parameterType(overload, i);
      if (dialect == Dialect::Rhino ? rhinoWeight(from, to) == impossible
                                    : !(boxes ? isAssignable : convertsWithoutBoxing)(from, to))
        return false;
    }
    return true;
  }

  bool isBetter(Overload a, Overload b) const {
    int balance = 0;
    for (size_t i = 0; i < arguments.size(); ++i) {
      const JavaType &x = parameterType(a, i), &y = parameterType(b, i);
      int lighter =
          dialect == Dialect::Rhino ? rhinoWeight(*arguments[i], y) - rhinoWeight(*arguments[i], x) : 0;
      balance +=
          lighter ? std::clamp(lighter, -1, 1) : convertsWithoutBoxing(x, y) - convertsWithoutBoxing(y, x);
    }
    return balance > 0;
  }

  TypeList arguments;
  Dialect dialect;
};

} // namespace

bool isAssignable(const JavaType &from, const JavaType &to) {
  return convertsWithoutBoxing(from, to) || (from.counterpart && from.isPrimitive() != to.isPrimitive() &&
                                             convertsWithoutBoxing(*from.counterpart, to));
}

const JavaType &parameterType(Overload overload, size_t position) {
  const std::vector<const JavaType *> &parameters = overload.member->parameters;
  bool isPacked = overload.packsArguments && position + 1 >= parameters.size();
  return isPacked ? *parameters.back()->item : *parameters[position];
}

const JavaType &storedItemType(const JavaType &item) {
  static const JavaType &object = type("Object");
  return item.isPrimitive() ? item : object;
}

Overload resolve(std::span<const Member *const> candidates, TypeList arguments, Dialect dialect) {
  Chooser chooser(arguments, dialect);
  for (auto [boxes, packs] : {std::pair(false, false), {true, false}, {true, true}})
    if (Overload chosen = chooser.choose(candidates, boxes, packs); chosen.member)
      return chosen;
  return {};
}

} // namespace ktrc::java
