#include "runtime/database/keyed/row_cache.h"

#include "runtime/base/error.h"
#include "runtime/database/cells.h"
#include "runtime/number/big_number.h"
#include "runtime/text/compare.h"

#include <cmath>

namespace ktrc::db {

static bool isAbsent(Value value, Type type) {
  return value.isNull() || (type == Type::String && value.size == 0);
}

template <class T>
static int order(T a, T b) {
  return (a > b) - (a < b);
}

int compareValues(Value a, Value b, Type type) {
  if (isAbsent(a, type) || isAbsent(b, type))
    return isAbsent(b, type) - isAbsent(a, type);
  switch (type) {
  case Type::Number:
    return std::isnan(a.number) || std::isnan(b.number) ? std::isnan(a.number) - std::isnan(b.number)
                                                        : order(a.number, b.number);
  case Type::BigNumber:
    return big::compare({a.text()}, {b.text()});
  case Type::String:
    return compareText(a.text(), b.text());
  case Type::Binary:
    return a.text().compare(b.text());
  default:
    return a.integer != b.integer ? order(a.integer, b.integer) : order(a.size, b.size);
  }
}

static bool countsMillis(Type type) {
  return type == Type::Date || type == Type::Timestamp || type == Type::Integer;
}

bool isSameValue(Arena &arena, Value first, Type firstType, Value second, Type secondType) {
  if (isAbsent(first, firstType) || isAbsent(second, secondType))
    return isAbsent(first, firstType) == isAbsent(second, secondType);
  if (firstType == secondType)
    return compareValues(first, second, firstType) == 0;
  if (countsMillis(firstType) && countsMillis(secondType))
    return first.integer == second.integer && first.size == 0;
  if (firstType == Type::Integer && secondType == Type::Number)
    return static_cast<double>(first.integer) == second.number;
  if (firstType == Type::String && secondType == Type::Boolean)
    return first.text() == yesOrNo(second).text();
  try {
    return compareValues(first, parseCell(arena, formatCell(arena, second, secondType), firstType),
                         firstType) == 0;
  } catch (const Error &) {
    return false;
  }
}

void appendKey(std::string &key, Value value, Type type) {
  auto append = [&](auto number) { key.append(reinterpret_cast<const char *>(&number), sizeof number); };
  key += static_cast<char>(isAbsent(value, type));
  if (isAbsent(value, type))
    return;
  if (type == Type::BigNumber) {
    static thread_local Arena scratch;
    scratch.reset();
    (key += big::toString(scratch, big::stripZeros(scratch, {value.text()}))) += ';';
    return;
  }
  if (holdsBytes(type) || type == Type::Timestamp)
    append(value.size);
  if (holdsBytes(type))
    key += value.text();
  else
    append(value.integer);
}

const Value *copyRow(Arena &arena, const Value *values, std::span<const Type> types) {
  Value *copy = arena.allocateArray<Value>(types.size());
  for (size_t i = 0; i < types.size(); ++i)
    copy[i] = arena.copy(values[i], types[i]);
  return copy;
}

} // namespace ktrc::db
