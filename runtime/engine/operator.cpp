#include "runtime/engine/operator.h"

#include <algorithm>

namespace ktrc {

KTRC_DEFINE_TABLE(allOperatorKinds, ktrc_operators, OperatorKind)

const OperatorKind *findOperatorKind(std::string_view name) {
  for (const OperatorKind &kind : allOperatorKinds())
    if (std::ranges::equal(name, kind.name, [](char a, char b) { return a == b || (a == '.' && b == '_'); }))
      return &kind;
  return nullptr;
}

Operator::~Operator() = default;

void Operator::consume(Work &, size_t, const Batch &) {}

void Operator::carry(Value *to, size_t outputPort, const Value *from, size_t inputPort) const {
  for (const CarriedColumn &carried : node.outputs[outputPort].carried)
    if (carried.inputPort == inputPort)
      to[carried.column] = from[carried.inputColumn];
}

} // namespace ktrc
