#include "ir/scalar.h"

#include <algorithm>

namespace ktrc::ir {

Ref ValueTable::add(Type type) {
  entries.push_back({type});
  return static_cast<Ref>(entries.size() - 1);
}

Ref ValueTable::addConstant(Type type, Value value) {
  Ref ref = add(type);
  Entry &entry = entries[indexOf(ref)];
  entry.isConstant = true;
  entry.value = value;
  if (holdsBytes(entry.type) && !value.isNull()) {
    std::vector<char> bytes(value.size + overread);
    std::ranges::copy(value.text(), bytes.begin());
    entry.bytes = std::move(bytes);
  }
  return ref;
}

Value ValueTable::constant(Ref ref) const {
  const Entry &entry = entries[indexOf(ref)];
  return entry.bytes.empty() ? entry.value : Value::ofText({entry.bytes.data(), entry.value.size});
}

void walk(const Block &block, FunctionRef<void(const Instruction &)> visit) {
  for (const Instruction &instruction : block) {
    visit(instruction);
    for (const Block &nested : instruction.blocks)
      walk(nested, visit);
  }
}

void walkAndEdit(Block &block, FunctionRef<void(Instruction &)> visit) {
  for (Instruction &instruction : block) {
    visit(instruction);
    for (Block &nested : instruction.blocks)
      walkAndEdit(nested, visit);
  }
}

std::string spelling(const Builtin &builtin) {
  std::string name(builtin.name);
  if (size_t underscore = name.find('_'); underscore != std::string::npos)
    name[underscore] = '.';
  return name;
}

} // namespace ktrc::ir
