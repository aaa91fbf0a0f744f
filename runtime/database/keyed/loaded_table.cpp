#include "runtime/database/keyed/loaded_table.h"

#include "runtime/database/keyed/row_cache.h"

namespace ktrc::db {

using enum Comparison;

LoadedTable::LoadedTable(Connection &connection, const Search &search, std::span<const Type> operandTypes)
    : conditions(search.conditions), types(search.types), width(types.size()) {
  Search whole = search;
  for (const Condition &condition : conditions) {
    whole.columns.push_back(condition.column);
    bool testsNull = condition.comparison == IsNull || condition.comparison == IsNotNull;
    types.push_back(testsNull ? Type::String : operandTypes[condition.operand]);
  }
  connection.withSession([&](Session &) {
    std::unique_ptr<Cursor> rows = connection.prepare(whole.select()).run(nullptr, Fetch::Streamed);
    std::string key;
    for (Value *values; rows->next(arena, types, values = arena.allocateArray<Value>(types.size())); ++size) {
      key.clear();
      for (size_t i = 0; i < conditions.size(); ++i)
        if (conditions[i].isEquality())
          appendKey(key, values[width + i], types[width + i]);
      Link *link = &arena.make<Link>(Link{values});
      if (auto [entry, isNew] = chains.try_emplace(arena.copy(key), Chain{link, link}); !isNew)
        entry->second.last = entry->second.last->next = link;
    }
  });
}

bool LoadedTable::meets(const Value *values, const Value *operands) const {
  for (size_t i = 0; i < conditions.size(); ++i) {
    const Condition &condition = conditions[i];
    auto against = [&](Value other) { return compareValues(values[width + i], other, types[width + i]); };
    auto holds = [&] {
      switch (condition.comparison) {
      case Unequal:
        return against(operands[condition.operand]) != 0;
      case Less:
        return against(operands[condition.operand]) < 0;
      case LessOrEqual:
      case NullOrLessOrEqual:
        return against(operands[condition.operand]) <= 0;
      case Greater:
        return against(operands[condition.operand]) > 0;
      case GreaterOrEqual:
        return against(operands[condition.operand]) >= 0;
      case Between:
        return against(operands[condition.operand]) >= 0 && against(operands[condition.upperOperand]) <= 0;
      case IsNull:
        return against({}) == 0;
      case IsNotNull:
        return against({}) != 0;
      default:
        return true;
      }
    };
    if (!holds())
      return false;
  }
  return true;
}

const Value *LoadedTable::find(const Value *operands, std::string &key) const {
  key.clear();
  for (size_t i = 0; i < conditions.size(); ++i)
    if (conditions[i].isEquality())
      appendKey(key, operands[conditions[i].operand], types[width + i]);
  auto chain = chains.find(key);
  for (const Link *link = chain == chains.end() ? nullptr : chain->second.first; link; link = link->next)
    if (meets(link->values, operands))
      return link->values;
  return nullptr;
}

} // namespace ktrc::db
