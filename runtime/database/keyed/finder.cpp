#include "runtime/database/keyed/finder.h"

#include "runtime/base/split.h"
#include "runtime/database/sql_text.h"

#include <algorithm>
#include <bit>

namespace ktrc::db {

std::string Search::select(std::string_view where, std::string_view extraColumn) const {
  return fmt::format("SELECT {}{} FROM {}{}{}{}{}", columns.empty() ? "1" : joined(columns), extraColumn,
                     table, where.empty() ? "" : " WHERE ", where, orderBy.empty() ? "" : " ORDER BY ",
                     orderBy);
}

/// Whether the text only lists columns. People also put limits, locks and functions there.
static bool isPlainOrder(std::string_view text) {
  return text.find_first_of("(;?#/-") == text.npos &&
         std::ranges::none_of(splitAtAny(text, " \t\r\n,"), [](std::string_view word) {
           return listsWord("limit fetch offset for lock", word);
         });
}

Finder::Finder(Connection &connection, Search given, std::span<const Type> operandTypes)
    : connection(connection), search(std::move(given)), where(allOf(search.conditions)),
      parameterTypes(where.types(operandTypes)), limitedSql(search.select(where.text)),
      batching(batchingOf(connection.settings)) {
  if (std::ranges::any_of(where.slots, &Slot::testsNull)) {
    Search plain = search;
    for (Condition &condition : plain.conditions)
      if (condition.isEquality())
        condition.comparison = Comparison::Equal;
    withoutNulls = std::make_unique<Finder>(connection, std::move(plain), operandTypes);
  }
  // A group fetches all that match, which only an equality keeps few.
  if (!isPlainOrder(search.orderBy) || where.slots.empty() ||
      (batching == Batching::Groups && std::ranges::none_of(search.conditions, &Condition::isEquality)))
    batching = Batching::None;
  if (isPlainOrder(search.orderBy) && connection.dialect().driver != "odbc")
    limitedSql += search.refusesSeveral ? " LIMIT 2" : " LIMIT 1";
  single = &connection.prepare(limitedSql, parameterTypes);
  search.types.resize(std::max<size_t>(search.columns.size(), 1), Type::Integer);
  search.types.push_back(Type::Integer);
}

const Value *Finder::read(Cursor &result, bool isBatch) {
  Value *values = arena.allocateArray<Value>(search.types.size());
  return result.next(arena, std::span(search.types).first(search.types.size() - !isBatch), values) ? values
                                                                                                   : nullptr;
}

void Finder::note(size_t row, const Value *values) {
  if (!matches[row].values)
    matches[row].values = values;
  else if (search.refusesSeveral)
    matches[row].failure = "Only 1 row was expected as a result of a lookup, and at least 2 were found!";
}

void Finder::findSingly(bool survives) {
  auto onResult = [&](size_t row, Cursor &result) {
    for (int wanted = 1 + search.refusesSeveral; wanted > 0; --wanted)
      if (const Value *values = read(result, false))
        note(row, values);
      else
        break;
  };
  auto onFailure = [&](size_t row, const Error &error) { matches[row].failure = arena.copy(error.message); };
  if (parameters.size() == 1 && !survives) {
    connection.run(*single, parameters[0], [&](Cursor &result) { onResult(0, result); });
    return;
  }
  calls.clear();
  for (const Value *values : parameters)
    calls.push_back({single, values});
  connection.runEach(calls, onResult, survives ? OnFailure(onFailure) : OnFailure());
}

void Finder::findByArrays() {
  if (!arrays)
    arrays.emplace(connection, search.table, where, parameterTypes);
  arrays->run(fmt::format("SELECT ktrc_found.*, ktrc_number FROM {}, LATERAL ({}) AS ktrc_found",
                          arrays->source(), arrays->rewrite(limitedSql)),
              parameters, [&](Cursor &result) {
                while (const Value *values = read(result, true))
                  note(values[search.types.size() - 1].integer - 1, values);
              });
}

void Finder::findByGroups() {
  if (!group) {
    // The last column has a bit for each row of the group that the table's row matches.
    group.emplace().add("SELECT " + (search.columns.empty() ? "1" : joined(search.columns)) + ", 0");
    for (size_t row = 0; row < groupSize; ++row)
      group->add(fmt::format(" + IF({}, {}, 0)", where.text, uint64_t{1} << row), row, 0, where.slots.size());
    group->add(" AS ktrc_rows FROM " + search.table + " WHERE ");
    group->addAnyOf(where, 0);
    group->add(search.orderBy.empty() ? "" : " ORDER BY " + search.orderBy);
  }
  group->run(connection, parameterTypes, parameters, [&](size_t first, Cursor &result) {
    while (const Value *values = read(result, true))
      for (uint64_t bits = values[search.types.size() - 1].integer; bits != 0; bits &= bits - 1)
        if (size_t row = first + std::countr_zero(bits); row < matches.size())
          note(row, values);
  });
}

std::span<const Match> Finder::find(std::span<const Value *const> rows, bool survives) {
  if (!withoutNulls)
    return findAlike(rows, survives);
  auto hasNull = [&](const Value *row) {
    return std::ranges::any_of(
        where.slots, [&](const Slot &slot) { return slot.testsNull && row[slot.operand].isNull(); });
  };
  for (std::vector<const Value *> &part : parts)
    part.clear();
  for (const Value *row : rows)
    parts[hasNull(row)].push_back(row);
  const Match *next[] = {withoutNulls->find(parts[0], survives).data(), findAlike(parts[1], survives).data()};
  merged.clear();
  for (const Value *row : rows)
    merged.push_back(*next[hasNull(row)]++);
  return merged;
}

std::span<const Match> Finder::findAlike(std::span<const Value *const> rows, bool survives) {
  arena.reset();
  parameters.clear();
  for (const Value *row : rows)
    parameters.push_back(where.gather(arena, row));
  matches.assign(rows.size(), {});
  if (batching == Batching::None || rows.size() < fewestToBatch) {
    if (!rows.empty())
      findSingly(survives);
  } else if (!attempt(connection, [&] { batching == Batching::Arrays ? findByArrays() : findByGroups(); })) {
    matches.assign(rows.size(), {});
    findSingly(true);
    // No row is to blame, so this server cannot run the batch.
    if (std::ranges::all_of(matches, &Str::empty, &Match::failure))
      batching = Batching::None;
  }
  return matches;
}

} // namespace ktrc::db
