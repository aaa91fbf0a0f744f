#include "codegen/llvm/outlined_calls.h"

#include <llvm/IR/Module.h>

namespace ktrc::codegen {

static llvm::Function *define(llvm::Function &builtin, llvm::ArrayRef<llvm::Value *> known,
                              llvm::ArrayRef<llvm::Value *> arguments, Type result) {
  CellBuilder b(builtin.getContext());
  std::vector<llvm::Type *> types;
  for (llvm::Value *argument : arguments)
    types.push_back(argument->getType());
  llvm::Type *cellType = llvm::StructType::get(b.getInt64Ty(), b.getInt32Ty(), b.getInt32Ty());
  auto *function = llvm::Function::Create(llvm::FunctionType::get(cellType, types, false),
                                          llvm::GlobalValue::InternalLinkage, builtin.getName() + ".outlined",
                                          builtin.getParent());
  function->setUWTableKind(llvm::UWTableKind::Sync);
  function->addFnAttr("target-cpu", "x86-64-v2");
  b.SetInsertPoint(llvm::BasicBlock::Create(builtin.getContext(), "", function));

  unsigned nextArgument = 1;
  auto part = [&](size_t index) { return known[index] ? known[index] : function->getArg(nextArgument++); };
  size_t count = known.size() / 3;
  llvm::Value *cells = b.allocateCells(count + 1);
  for (size_t i = 0; i < count; ++i)
    b.store({part(3 * i), part(3 * i + 1), part(3 * i + 2)}, b.cellAt(cells, 1 + i));
  b.CreateCall(&builtin, {function->getArg(0), b.cellAt(cells, 1), b.getInt32(count), cells})
      ->addFnAttr(llvm::Attribute::AlwaysInline);
  Cell cell = b.load(cells, result);
  b.CreateAggregateRet(std::array{cell.bits, cell.size, cell.tag}.data(), 3);
  return function;
}

OutlinedCalls::Call OutlinedCalls::prepare(llvm::Function &builtin, llvm::Value *context,
                                           llvm::ArrayRef<Cell> operands, Type result) {
  Known known;
  std::vector<llvm::Value *> arguments = {context};
  for (const Cell &cell : operands) {
    for (llvm::Value *part : {cell.bits, cell.size, cell.tag}) {
      // Flags and null tags decide branches. Other constants differ too often to be worth a function each.
      auto *constant = llvm::dyn_cast<llvm::ConstantInt>(part);
      bool isFlag = constant && (constant->isZero() || constant->isOne());
      known.push_back(isFlag ? part : nullptr);
      if (!isFlag)
        arguments.push_back(part);
    }
  }
  llvm::Function *&function = functions[{&builtin, result, known}];
  if (!function)
    function = define(builtin, known, arguments, result);
  return {function, std::move(arguments)};
}

} // namespace ktrc::codegen
