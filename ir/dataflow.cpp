#include "ir/dataflow.h"

namespace ktrc::ir {

StreamId Transformation::addStream(std::vector<Column> columns) {
  streams.push_back({std::move(columns)});
  return static_cast<StreamId>(streams.size() - 1);
}

void forEachBlock(const Stage &stage, FunctionRef<void(const Block &)> visit) {
  visit(stage.setup);
  visit(stage.body);
  visit(stage.finish);
  for (const Function &function : stage.functions)
    visit(function.body);
}

void walk(const Stage &stage, FunctionRef<void(const Instruction &)> visit) {
  forEachBlock(stage, [&](const Block &block) { walk(block, visit); });
}

void walkAndEdit(Stage &stage, FunctionRef<void(Instruction &)> visit) {
  forEachBlock(stage, [&](const Block &block) { walkAndEdit(const_cast<Block &>(block), visit); });
}

} // namespace ktrc::ir
