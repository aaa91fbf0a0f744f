#include "runtime/relational/merging_operator.h"

namespace ktrc {

MergingOperator::MergingOperator(const NodePlan &node, StepRun &step, bool joins)
    : Operator(node, step), stores(node.inputs.size()), recordsPerRow(joins ? node.inputs.size() : 1) {
  for (size_t port = 0; port < node.inputs.size(); ++port) {
    stores[port].preferDisk();
    if (joins)
      codecs.emplace_back(node, port, RecordCodec::Key::FirstColumn);
    else
      codecs.emplace_back(node.inputs[port].types, RecordCodec::Key::FirstColumn);
  }
}

void MergingOperator::consume(Work &work, size_t port, const Batch &rows) {
  stores[port].add(work, codecs[port], rows);
}

bool MergingOperator::produce(Work &work) {
  if (cursors.empty()) {
    for (RecordStore &store : stores) {
      store.seal();
      cursors.push_back(store.cursor());
    }
    start();
  }
  Picks &picks = *(work.scratch<Picks *>() = &work.context.arena.make<Picks>());
  picks.mostRecords = rowsPerBatch(work.output().width) * recordsPerRow;
  picks.records.reserve(picks.mostRecords);
  picks.latest.resize(cursors.size());
  pick(picks);
  return !picks.records.empty();
}

void MergingOperator::decode(Work &work) {
  const std::vector<Record> &records = work.scratch<Picks *>()->records;
  Batch &output = work.output();
  output.reserve(records.size() / recordsPerRow);
  for (size_t first = 0; first < records.size(); first += recordsPerRow) {
    Value *row = output.append();
    for (size_t port = 0; port < recordsPerRow; ++port)
      codecs[port].decode(records[first + port], row);
  }
}

void MergingOperator::release() {
  cursors.clear();
  stores.clear();
}

} // namespace ktrc
