#include "codegen/llvm/backend.h"

#include "codegen/llvm/stage_emitter.h"
#include "codegen/llvm/target.h"
#include "runtime/base/error.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Verifier.h>

namespace ktrc::codegen {

/// LLVM instructions that inlining may add to one stage. It bounds the time that a wide row takes to compile.
static constexpr size_t inlineBudget = 6000;

static llvm::GlobalVariable *defineConstant(llvm::Module &module, llvm::StringRef name,
                                            llvm::Constant *value) {
  auto *global = llvm::cast<llvm::GlobalVariable>(module.getOrInsertGlobal(name, value->getType()));
  global->setInitializer(value);
  global->setConstant(true);
  return global;
}

static void emitMain(llvm::Module &module, const Unit::Main &source) {
  llvm::IRBuilder<> b(module.getContext());
  llvm::Type *word = b.getInt32Ty(), *pointer = b.getPtrTy();
  std::vector<llvm::Constant *> stages;
  for (const std::string &symbol : source.stages)
    stages.push_back(module.getOrInsertGlobal(symbol, pointer));
  llvm::GlobalVariable *table = defineConstant(
      module, "stages", llvm::ConstantArray::get(llvm::ArrayType::get(pointer, stages.size()), stages));
  table->setLinkage(llvm::GlobalValue::PrivateLinkage);

  auto *main =
      llvm::cast<llvm::Function>(module.getOrInsertFunction("main", word, word, pointer).getCallee());
  b.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", main));
  b.CreateRet(
      b.CreateCall(module.getOrInsertFunction(source.callee, word, word, pointer, pointer, pointer),
                   {main->getArg(0), main->getArg(1), b.CreateGlobalString(source.text, "program"), table}));
}

static void emitStages(llvm::Module &module, const Unit &unit, const std::string &bitcodePath) {
  RuntimeBitcode bitcode(module.getContext(), bitcodePath);
  for (const auto &[transformation, symbols] : unit.parts) {
    auto symbol = symbols.begin();
    for (const ir::Node &node : transformation->nodes)
      if (node.isStage()) {
        defineConstant(module, *symbol,
                       emitStage(module, bitcode, *transformation, node.stage, *symbol, inlineBudget));
        ++symbol;
      }
  }
  bitcode.linkInto(module);
}

} // namespace ktrc::codegen

void ktrc_compile_unit(const ktrc::codegen::Unit &unit, const std::string &bitcodePath,
                       ktrc::codegen::UnitFormat format, std::string &output) {
  using namespace ktrc::codegen;
  llvm::LLVMContext context;
  context.setDiscardValueNames(true);
  llvm::Module module("ktrc", context);
  Target target;
  target.adopt(module);
  if (!unit.parts.empty())
    emitStages(module, unit, bitcodePath);
  if (unit.main)
    emitMain(module, *unit.main);

  std::string problem;
  llvm::raw_string_ostream stream(problem);
  if (llvm::verifyModule(module, &stream))
    ktrc::fail("internal error: generated code is invalid: {}", problem);
  target.optimize(module);
  if (format == UnitFormat::Object)
    output = target.emitObject(module);
  else
    llvm::raw_string_ostream(output) << module;
}
