// `rows.closure` pairs each node of a forest with itself and each of its ancestors.
//
// A row is a child's key, its parent's key (null for a root), and the two values. No child comes twice.
// The output is the ancestor, the child and their distance.
#include "runtime/relational/lookup_table.h"

namespace ktrc {
namespace {

class ClosureRows final : public Operator {
public:
  using Operator::Operator;

  void consume(Work &work, size_t, const Batch &rows) override { store.add(work, codec, rows); }

  bool produce(Work &work) override {
    if (!children)
      children = table.emplace(store).cursor();
    Batch &output = work.output();
    for (; children->record() && output.size < rowsPerBatch(output.width); children->advance())
      addAncestors(output, {work.context.arena.copy(children->record().bytes()).data()}, work.context.arena);
    return output.size > 0;
  }

  void release() override {
    children.reset();
    table.reset();
    store.clear();
  }

private:
  enum Column : uint8_t { ParentKey, Child, Parent, ColumnCount };

  void addAncestors(Batch &output, Record start, Arena &arena) const {
    std::array<Value, ColumnCount> link;
    codec.decode(start, link.data());
    Value child = link[Child];
    int64_t distance = 0;
    auto add = [&](Value ancestor) {
      Value *row = output.append();
      row[0] = ancestor;
      row[1] = child;
      row[2] = Value::ofInteger(distance++);
    };
    add(child);
    // A walk in a cycle comes back to the key that it noted last, once it notes them rarely enough.
    for (Str noted = start.key(); !link[ParentKey].isNull();) {
      Str key = link[ParentKey].text();
      if (key == noted)
        fail("[{}] is its own ancestor, so its closure has no end", describeKey(key));
      if ((distance & (distance - 1)) == 0)
        noted = key;
      add(link[Parent]);
      codec.decode(table->find(key, hashKey(key), arena), link.data());
    }
  }

  const RecordCodec codec{node.inputs[0].types, RecordCodec::Key::FirstColumn};
  RecordStore store;
  std::optional<LookupTable> table;
  std::optional<RecordCursor> children;
};

} // namespace

KTRC_OPERATOR(rows_closure, ClosureRows);

} // namespace ktrc
