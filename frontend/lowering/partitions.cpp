#include "frontend/lowering/partitions.h"

#include "frontend/lowering/values.h"

namespace ktrc::frontend {

using ir::Ref;

bool repartitions(const StepGraph::Vertex &from, const StepGraph::Vertex &to) {
  auto fieldOf = [](const StepGraph::Vertex &vertex) {
    return vertex.partitionField ? vertex.partitionField->text() : "";
  };
  return !to.partitions.empty() &&
         (from.partitions != to.partitions || !sameName(fieldOf(from), fieldOf(to)));
}

/// An Integer itself, and Java's hash code of any other value. Kettle has a number for each type's null.
static Ref hashOf(StageBuilder &b, const Field &field) {
  Type type = field.meta.type;
  Ref value = valueAs(b, field, type);
  auto orIfNull = [&](Ref hash, int64_t ofNull) {
    return b.call("value.or_else", {hash, b.integer(ofNull)});
  };
  switch (type) {
  case Type::Boolean:
    return orIfNull(b.call("partition.hash_boolean", {value}), 1);
  case Type::Date:
    return orIfNull(b.call("partition.hash_bits", {value}), 2);
  case Type::Number:
    return orIfNull(b.call("partition.hash_bits", {value}), 4);
  case Type::String:
    return orIfNull(b.call("string.hash_code", {b.call("convert.empty_to_null", {value})}), 8);
  case Type::Integer:
    return orIfNull(value, 16);
  case Type::BigNumber:
    return orIfNull(b.call("partition.hash_big", {value}), 32);
  case Type::Binary:
    return orIfNull(b.call("partition.hash_binary", {value}), 64);
  case Type::Timestamp:
    return orIfNull(b.call("partition.hash_bits", {value}), 128);
  default:
    return b.integer(0);
  }
}

void sendToPartitions(Step &step, const Rows &rows, const StepGraph::Vertex &target, StepGraph::Hop &hop,
                      bool counted) {
  hop.layout = rows.layout;
  std::vector<Rows> sent(target.copies);
  step.map(rows, [&](StageBuilder &b) {
    Ref chosen = Ref::None;
    if (target.partitionField) {
      Ref hash = hashOf(b, b.field(*target.partitionField));
      chosen = b.call("integer.abs", {b.call("integer.remainder", {hash, b.integer(target.copies)})});
    }
    for (uint32_t copy = 0; copy < target.copies; ++copy)
      b.when(chosen == Ref::None ? b.boolean(true) : b.call("integer.equal", {chosen, b.integer(copy)}), [&] {
        if (counted)
          b.count(Counter::Written);
        b.emitTo(sent[copy], b.row);
      });
  });
  for (uint32_t copy = 0; copy < target.copies; ++copy)
    hop.streams[copy].push_back(sent[copy].streams.front());
}

} // namespace ktrc::frontend
