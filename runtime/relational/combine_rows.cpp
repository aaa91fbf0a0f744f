// `group.combine {aggregates: [{kind: "sum"}, ...]}` shrinks the input of a sort that leads to `group.fold`.
//
// Rows with the same key, their first column, become one row in a hash table, by the combiners of the other
// columns. Those whose key finds no room pass unchanged. Where order cannot matter, each thread has a table.
// Otherwise a key's rows are either all combined, in order, or all passed on.
#include "runtime/relational/combiners.h"
#include "runtime/relational/key_table.h"
#include "runtime/relational/record_store.h"

#include <algorithm>
#include <map>
#include <thread>

namespace ktrc {
namespace {

/// Past this size a table misses the cache so often that the sort does better.
constexpr size_t largestTable = size_t{48} << 20;

/// Copies a value into a cell, whose bytes follow a count of the room that they have.
void keepBytes(Arena &arena, Value &cell, Value value) {
  if (value.size > (cell.data ? loadUnaligned<uint32_t>(cell.data - 4) : 0) || !cell.data) {
    uint32_t room = cell.data ? std::max(value.size, 2 * value.size) : value.size;
    cell.data = static_cast<char *>(std::memcpy(arena.allocate(size_t{4} + room), &room, 4)) + 4;
  }
  std::copy_n(value.data, value.size, const_cast<char *>(cell.data));
  cell.size = value.size;
  cell.tag = value.tag;
}

class CombineRows final : public Operator {
public:
  CombineRows(const NodePlan &node, StepRun &step) : Operator(node, step) {
    for (size_t i = 0; i < types.size(); ++i)
      isParallel &= ignoresOrder(kindOf(i), types[i]);
  }

  Order order() const override { return isParallel ? Order::Parallel : Order::InOrder; }

  void consume(Work &work, size_t, const Batch &rows) override {
    KeyTable &table = tableOfThread();
    auto *matches = work.context.arena.allocateArray<Match>(rows.size), *end = matches;
    table.index().findEach(rows, [&](size_t i, Record found, Str key, uint64_t hash) {
      const Value *row = rows.row(i);
      if (found) {
        __builtin_prefetch(found.data - 48);
        *end++ = {table.cellsOf(found), row + 1};
      } else if (Record added = table.add(key, hash)) {
        startGroup(table, table.cellsOf(added), row + 1);
      } else {
        std::copy_n(row, rows.width, work.output().append(rows.origins[i]));
      }
    });
    for (size_t i = 0; i < types.size(); ++i)
      withCombiner(kindOf(i), types[i], [&]<class Combiner>(Combiner) {
        if constexpr (!std::is_same_v<Combiner, combiners::First>)
          combineColumn<Combiner>({matches, end}, i, work.context.arena, table.arena);
      });
  }

  bool produce(Work &work) override {
    Batch &output = work.output();
    size_t count = rowsPerBatch(output.width);
    for (; tablesDone < tables.size(); ++tablesDone, recordsDone = 0) {
      const KeyTable &table = std::next(tables.begin(), static_cast<ptrdiff_t>(tablesDone))->second;
      for (; recordsDone < table.records().size(); ++recordsDone) {
        if (output.size == count)
          return true;
        Record record = table.records()[recordsDone];
        Value *row = output.append();
        row[0] = Value::ofText(record.key());
        std::copy_n(table.cellsOf(record), types.size(), row + 1);
      }
    }
    return output.size > 0;
  }

  void release() override { tables.clear(); }

private:
  struct Match {
    Value *kept;
    const Value *next;
  };

  const std::string &kindOf(size_t i) const { return settings["aggregates"].items()[i]["kind"].text(); }

  KeyTable &tableOfThread() {
    std::lock_guard lock(mutex);
    std::thread::id owner = isParallel ? std::this_thread::get_id() : std::thread::id();
    return tables.try_emplace(owner, types.size(), largestTable).first->second;
  }

  void startGroup(KeyTable &table, Value *kept, const Value *row) const {
    for (size_t i = 0; i < types.size(); ++i) {
      kept[i] = holdsBytes(types[i]) ? Value() : row[i];
      if (holdsBytes(types[i]))
        keepBytes(table.arena, kept[i], row[i]);
    }
  }

  template <class Combiner>
  void combineColumn(std::span<const Match> matches, size_t i, Arena &scratch, Arena &lasting) const {
    if (!holdsBytes(types[i])) {
      for (const Match &match : matches)
        match.kept[i] = Combiner::combine(scratch, match.kept[i], match.next[i]);
      return;
    }
    for (const Match &match : matches)
      if (Value result = Combiner::combine(scratch, match.kept[i], match.next[i]);
          result.data != match.kept[i].data)
        keepBytes(lasting, match.kept[i], result);
  }

  /// Of the columns after the key.
  const std::span<const Type> types = std::span(node.inputs[0].types).subspan(1);
  bool isParallel = true;
  std::mutex mutex;
  std::map<std::thread::id, KeyTable> tables;
  size_t tablesDone = 0;
  size_t recordsDone = 0;
};

} // namespace

KTRC_OPERATOR(group_combine, CombineRows);

} // namespace ktrc
