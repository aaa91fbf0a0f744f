#include "codegen/llvm/backend.h"

#include "codegen/llvm/linker.h"
#include "codegen/llvm/stage_emitter.h"
#include "codegen/llvm/target.h"
#include "ir/describe.h"
#include "runtime/base/error.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Verifier.h>

namespace ktrc::codegen {

/// LLVM instructions that inlining may add to one stage. It bounds the time that a wide row takes to compile.
static constexpr size_t inlineBudget = 6000;

static void emitMain(llvm::Module &module, const std::string &description,
                     llvm::ArrayRef<llvm::Constant *> stages) {
  llvm::IRBuilder<> b(module.getContext());
  llvm::Type *word = b.getInt32Ty(), *pointer = b.getPtrTy();
  llvm::Constant *rows = llvm::ConstantStruct::getAnon(module.getContext(), stages);
  auto *table = llvm::cast<llvm::GlobalVariable>(module.getOrInsertGlobal("stages", rows->getType()));
  table->setInitializer(rows);
  table->setConstant(true);
  table->setLinkage(llvm::GlobalValue::PrivateLinkage);

  auto *main =
      llvm::cast<llvm::Function>(module.getOrInsertFunction("main", word, word, pointer).getCallee());
  b.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", main));
  b.CreateRet(b.CreateCall(
      module.getOrInsertFunction("ktrc_native_main", word, word, pointer, pointer, pointer),
      {main->getArg(0), main->getArg(1), b.CreateGlobalString(description, "description"), table}));
}

static std::string compile(const ir::Module &source, const NativeOptions &options,
                           FunctionRef<std::string(const Target &, llvm::Module &)> finish) {
  llvm::LLVMContext context;
  context.setDiscardValueNames(true);
  llvm::Module module("ktrc", context);
  Target target;
  target.adopt(module);
  RuntimeBitcode bitcode(context, options.supportFolder + "/inline.bc");

  std::vector<llvm::Constant *> stages;
  for (const ir::Document &document : source.documents)
    for (const ir::Node &node : document.transformation.nodes)
      if (node.isStage())
        stages.push_back(emitStage(module, bitcode, document.transformation, node.stage,
                                   fmt::format("stage{}", stages.size()), inlineBudget));
  emitMain(module, ir::describe(source).print(), stages);
  bitcode.linkInto(module);

  std::string problem;
  llvm::raw_string_ostream stream(problem);
  if (llvm::verifyModule(module, &stream))
    fail("internal error: generated code is invalid: {}", problem);
  target.optimize(module);
  return finish(target, module);
}

std::string compileToLlvm(const ir::Module &module, const NativeOptions &options) {
  return compile(module, options, [](const Target &, llvm::Module &optimised) {
    std::string text;
    llvm::raw_string_ostream(text) << optimised;
    return text;
  });
}

std::string compileToObject(const ir::Module &module, const NativeOptions &options) {
  return compile(module, options,
                 [](const Target &target, llvm::Module &optimised) { return target.emitObject(optimised); });
}

void compileToExecutable(const ir::Module &module, const std::string &path, const NativeOptions &options) {
  linkExecutable({compileToObject(module, options)}, ir::requiredSymbols(module), path, options);
}

} // namespace ktrc::codegen
