// Finds the first row of a table that meets each row's `key`, in the order of `orderBy`.
//
// The output holds an error message, whether a row was found, its `columns`, and the carried columns. `cache`
// is the number of keys to remember, where zero means all. `loadsAll` searches a copy of the table instead.
// With a `keySource` the table is a dimension, whose first column has a value for unknown members.
#include "runtime/database/keyed/key_maker.h"
#include "runtime/database/keyed/loaded_table.h"
#include "runtime/database/keyed/row_cache.h"

#include <algorithm>

namespace ktrc::db {
namespace {

class Lookup final : public DatabaseOperator {
public:
  using DatabaseOperator::DatabaseOperator;

  void open() override {
    DatabaseOperator::open();
    const ConnectionSettings &database = connection->settings;
    search = {.table = tableName(),
              .conditions = readConditions(settings["key"], database),
              .orderBy = settings["orderBy"].text(),
              .refusesSeveral = settings["refusesSeveral"].flag()};
    for (const Attr &column : settings["columns"].items()) {
      search.types.push_back(node.outputs[0].types[firstColumn + search.columns.size()]);
      search.columns.push_back(database.quote(column["column"].text()));
      if (column["alias"].isSet())
        search.columns.back() += " AS " + database.quote(column["alias"].text());
    }
    if (settings["keySource"].isSet())
      ifUnknown = Value::ofInteger(unknownKey(settings, connection->dialect()));
  }

  Order order() const override { return loadsAll ? Order::Parallel : Order::InOrder; }

  void consume(Work &work, size_t, const Batch &rows) override {
    if (loadsAll)
      return searchCopy(work, rows);
    if (!finder) {
      finder.emplace(*connection, search, operands);
      cache.emplace(operands, settings["cache"].integer());
    }
    // Even with no cache, a key is searched for once in a batch.
    caches ? cache->trim() : cache->clear();
    entries.clear();
    newKeys.clear();
    newEntries.clear();
    for (size_t row = 0; row < rows.size; ++row)
      if (Entry &entry = *entries.emplace_back(&(*cache)[rows.row(row)]);
          !std::exchange(entry.isKnown, true)) {
        newKeys.push_back(rows.row(row));
        newEntries.push_back(&entry);
      }
    std::span<const Match> matches = finder->find(newKeys, rejectsRows());
    for (size_t i = 0; i < matches.size(); ++i)
      newEntries[i]->match = {matches[i].values ? copyRow(cache->arena, matches[i].values, search.types)
                                                : nullptr,
                              cache->arena.copy(matches[i].failure)};
    for (size_t row = 0; row < rows.size; ++row) {
      Entry &entry = *entries[row];
      // Kettle counts the rows that a lookup finds, but a dimension's queries.
      if (entry.match.values ? !std::exchange(entry.isCounted, caches) : !ifUnknown.isNull())
        work.count(Counter::Input);
      emit(work, rows, row, entry.match);
    }
  }

private:
  struct Entry {
    Match match;
    bool isKnown = false, isCounted = false;
  };

  static constexpr size_t firstColumn = 2;

  void searchCopy(Work &work, const Batch &rows) {
    {
      std::lock_guard lock(loading);
      if (!copy)
        work.count(Counter::Input, copy.emplace(*connection, search, operands).size * ifUnknown.isNull());
    }
    std::string key;
    for (size_t row = 0; row < rows.size; ++row)
      emit(work, rows, row, {copy->find(rows.row(row), key)});
  }

  void emit(Work &work, const Batch &rows, size_t row, const Match &match) const {
    Arena &arena = work.context.arena;
    if (!match.failure.empty() && !rejectsRows()) {
      work.context.origin = rows.origins[row];
      fail("table [{}]: {}", expanded("table"), match.failure);
    }
    Value *output = work.output().append(rows.origins[row]);
    output[0] = match.failure.empty() ? Value() : Value::ofText(arena.copy(match.failure));
    output[1] = Value::ofInteger(match.values != nullptr);
    // The cache may be emptied while the row is still under way.
    for (size_t i = 0; i < search.types.size(); ++i)
      output[firstColumn + i] = !match.values ? (i == 0 ? ifUnknown : Value())
                                : loadsAll    ? match.values[i]
                                              : arena.copy(match.values[i], search.types[i]);
    carry(output, 0, rows.row(row), 0);
  }

  const bool loadsAll = settings["loadsAll"].flag(), caches = settings["cache"].isSet();
  const std::span<const Type> operands = operandTypes(settings["operands"].integer());
  Search search;
  Value ifUnknown;

  std::mutex loading;
  std::optional<LoadedTable> copy;

  std::optional<Finder> finder;
  std::optional<RowCache<Entry>> cache;
  std::vector<Entry *> entries, newEntries;
  std::vector<const Value *> newKeys;
};

} // namespace

KTRC_OPERATOR(db_lookup, Lookup);

} // namespace ktrc::db
