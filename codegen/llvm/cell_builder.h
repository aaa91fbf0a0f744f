// An IRBuilder that knows the layout of the runtime's Value.
#pragma once

#include "runtime/base/value.h"

#include <llvm/IR/IRBuilder.h>

namespace ktrc::codegen {

struct Cell {
  llvm::Value *bits;
  llvm::Value *size;
  llvm::Value *tag;
};

class CellBuilder : public llvm::IRBuilder<> {
public:
  using IRBuilder::IRBuilder;

  llvm::Value *offset(llvm::Value *base, size_t bytes) {
    return CreateConstInBoundsGEP1_64(getInt8Ty(), base, bytes);
  }
  llvm::Value *cellAt(llvm::Value *cells, size_t index) { return offset(cells, index * sizeof(Value)); }
  llvm::Value *loadPointer(llvm::Value *base, size_t bytes) {
    return CreateLoad(getPtrTy(), offset(base, bytes));
  }
  llvm::Value *loadWord(llvm::Value *base, size_t bytes) {
    return CreateLoad(getInt32Ty(), offset(base, bytes));
  }

  /// Room for cells, in the function's entry block.
  llvm::AllocaInst *allocateCells(size_t count) {
    llvm::BasicBlock &entry = GetInsertBlock()->getParent()->getEntryBlock();
    llvm::IRBuilder<> top(&entry, entry.begin());
    return top.CreateAlloca(llvm::ArrayType::get(getInt64Ty(), count * sizeof(Value) / sizeof(int64_t)));
  }

  Cell load(llvm::Value *address, Type type) {
    bool hasSize = holdsBytes(type) || type == Type::Timestamp || type == Type::Builder;
    return {CreateLoad(getInt64Ty(), address),
            hasSize ? loadWord(address, offsetof(Value, size)) : getInt32(0),
            loadWord(address, offsetof(Value, tag))};
  }

  void store(Cell cell, llvm::Value *address) {
    CreateStore(cell.bits, address);
    CreateStore(cell.size, offset(address, offsetof(Value, size)));
    CreateStore(cell.tag, offset(address, offsetof(Value, tag)));
  }

  // A load that spans several recent stores stalls. Across a real call, these keep every load within one
  // store, and are volatile so that LLVM does not merge them into wider ones.

  void storeArgument(Cell cell, llvm::Value *address) {
    llvm::Value *tail =
        CreateOr(CreateZExt(cell.size, getInt64Ty()), CreateShl(CreateZExt(cell.tag, getInt64Ty()), 32));
    CreateStore(cell.bits, address, true);
    CreateStore(tail, offset(address, offsetof(Value, size)), true);
  }

  Cell loadResult(llvm::Value *address, Type type) {
    Cell cell = load(address, type);
    for (llvm::Value *part : {cell.bits, cell.size, cell.tag})
      if (auto *loaded = llvm::dyn_cast<llvm::LoadInst>(part))
        loaded->setVolatile(true);
    return cell;
  }

  Cell constant(Type type, Value value) {
    llvm::Value *bits = getInt64(value.integer);
    if (holdsBytes(type) && !value.isNull()) {
      llvm::GlobalVariable *text =
          CreateGlobalString(std::string(value.text()) + std::string(overread, '\0'));
      bits = llvm::ConstantExpr::getPtrToInt(text, getInt64Ty());
    }
    return {bits, getInt32(value.size), getInt32(value.tag)};
  }
};

} // namespace ktrc::codegen
