// Gives each row the key of the table's row that has its combination of values, which are all of the
// operands, and adds that row if there is none. It then fills the `hashColumn` and the `timeColumn`, if there
// are any.
#include "runtime/database/keyed/key_maker.h"
#include "runtime/database/keyed/row_cache.h"
#include "runtime/database/sql_text.h"
#include "runtime/number/big_number.h"
#include "runtime/text/compare.h"
#include "runtime/time/time_zone.h"

#include <algorithm>

namespace ktrc::db {
namespace {

/// BigDecimal.hashCode.
uint32_t hashOfDecimal(Arena &arena, BigNumber value) {
  Str plain = big::toPlainString(arena, value);
  if (big::scale(value) < 0 && big::sign(value) != 0)
    plain.remove_suffix(-big::scale(value));
  std::vector<uint32_t> words;
  for (char c : plain) {
    if (c == '-' || c == '.')
      continue;
    uint64_t carry = c - '0';
    for (uint32_t &word : words) {
      word = carry += word * uint64_t{10};
      carry >>= 32;
    }
    if (carry != 0)
      words.push_back(carry);
  }
  uint32_t hash = 0;
  for (size_t i = words.size(); i-- > 0;)
    hash = 31 * hash + words[i];
  return 31 * hash * big::sign(value) + big::scale(value);
}

/// Kettle's, since tables that it has filled hold these.
uint32_t hashOf(Arena &arena, Value value, Type type) {
  constexpr Type nullBits[] = {Type::Boolean, Type::Date,      Type::Number, Type::String,
                               Type::Integer, Type::BigNumber, Type::Binary, Type::Timestamp};
  if (value.isNull())
    return 1U << (std::ranges::find(nullBits, type) - nullBits);
  switch (type) {
  case Type::Boolean:
    return value.integer ? 1231 : 1237;
  case Type::String:
    return javaHashCode(value.text());
  case Type::BigNumber:
    return hashOfDecimal(arena, {value.text()});
  case Type::Binary: {
    uint32_t hash = 1;
    for (char byte : value.text())
      hash = 31 * hash + static_cast<int8_t>(byte);
    return hash;
  }
  default:
    return value.integer ^ (value.integer >> 32);
  }
}

class Combination final : public KeyMaker {
public:
  using KeyMaker::KeyMaker;

private:
  /// What follows the operands.
  enum Extra : uint8_t { Key, Hash, Now, extraCount };

  void write(const Run &given) override {
    const Value now = Value::ofInteger(currentMillis());
    rows.clear();
    for (size_t row = 0; row < given.rows.size(); ++row) {
      Value *operands = extend(given, row, extraCount);
      uint32_t hash = 0;
      for (size_t i = 0; hashes && i < types.size(); ++i)
        hash ^= hashOf(given.work.context.arena, operands[i], types[i]);
      operands[types.size() + Hash] = Value::ofInteger(static_cast<int32_t>(hash));
      operands[types.size() + Now] = now;
      rows.push_back(operands);
    }
    Run run = given;
    run.rows = rows;
    KeyMaker::write(run);
  }

  TablePlan plan() override {
    TablePlan made = startPlan();
    made.operandTypes.insert(made.operandTypes.end(), {Type::Integer, Type::Integer, Type::Date});
    made.read = {column("keyColumn")};
    if (hashes)
      made.key.insert(made.key.begin(), {column("hashColumn"), Comparison::Equal, types.size() + Hash});
    std::vector<Slot> values;
    for (const Condition &part : made.key)
      values.push_back({part.column, part.operand});
    if (settings["timeColumn"].isSet())
      values.push_back({column("timeColumn"), types.size() + Now});
    made.changes = {insertWithKey(values, types.size() + Key)};
    return made;
  }

  void prepare() override {
    if (!settings["cache"].isSet())
      return;
    const int64_t limit = settings["cache"].integer();
    cache.emplace(types, limit);
    if (!settings["preloads"].flag())
      return;
    std::vector<std::string> names;
    for (const Slot &part : readSlots(settings["key"], connection->settings))
      names.push_back(part.column);
    std::vector<Type> read(types.begin(), types.end());
    read.push_back(Type::Integer);
    connection->execute(
        fmt::format("SELECT {0}, MIN({1}) FROM {2} GROUP BY {0}", joined(names), column("keyColumn"),
                    table->name),
        [&](Cursor &result) {
          // Only the server can compare values of different types.
          if (!std::ranges::equal(types, std::span<const Column>(result.columns()).first(types.size()), {},
                                  {}, &Column::type))
            return;
          Arena arena;
          std::vector<Value> row(read.size());
          for (int64_t count = 0; (limit == 0 || count < limit) && result.next(arena, read, row.data());
               ++count) {
            (*cache)[row.data()] = row.back();
            arena.reset();
          }
        });
  }

  void startWindow() override {
    if (cache)
      cache->trim();
  }

  const Value *recall(const Value *operands) override { return cache ? cache->find(operands) : nullptr; }

  void decide(const Run &run, size_t row, const Value *found, bool wasSearched) override {
    if (const Value *known = wasSearched ? recall(run.rows[row]) : found) {
      *run.results(row) = *known;
      return;
    }
    run.work.count(Counter::Input);
    if (!found)
      return queue(run, row, 0, run.rows[row]);
    *run.results(row) = keyOf(run, found);
    remember(run, row);
  }

  void applied(const Run &run, const Queued &made) override {
    KeyMaker::applied(run, made);
    remember(run, made.row);
  }

  void remember(const Run &run, size_t row) {
    if (cache)
      (*cache)[run.rows[row]] = *run.results(row);
  }

  const std::span<const Type> types = operandTypes(settings["operands"].integer());
  const bool hashes = settings["hashColumn"].isSet();
  std::vector<const Value *> rows;
  std::optional<RowCache<Value>> cache;
};

} // namespace

KTRC_OPERATOR(db_combination, Combination);

} // namespace ktrc::db
