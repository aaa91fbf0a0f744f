#include "codegen/llvm/runtime_bitcode.h"

#include "runtime/base/error.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

namespace ktrc::codegen {

RuntimeBitcode::RuntimeBitcode(llvm::LLVMContext &context, const std::string &path) {
  llvm::SMDiagnostic problem;
  bitcode = llvm::getLazyIRFileModule(path, problem, context);
  if (!bitcode)
    fail("cannot read '{}': {}", path, problem.getMessage().str());
}

unsigned RuntimeBitcode::sizeOf(llvm::StringRef symbol) {
  llvm::Function *function = bitcode->getFunction(symbol);
  if (!function)
    return 0;
  llvm::cantFail(function->materialize());
  return function->getInstructionCount();
}

void RuntimeBitcode::linkInto(llvm::Module &module) {
  auto makePrivate = [](llvm::Module &linked, const llvm::StringSet<> &imported) {
    for (llvm::GlobalObject &object : linked.global_objects()) {
      if (object.isDeclaration() || !imported.contains(object.getName()))
        continue;
      // A mutable variable must stay the one that the runtime's archive uses.
      auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(&object);
      if (variable && !variable->isConstant())
        continue;
      object.setComdat(nullptr);
      object.setLinkage(llvm::GlobalValue::InternalLinkage);
    }
  };
  if (llvm::Linker::linkModules(module, std::move(bitcode), llvm::Linker::LinkOnlyNeeded, makePrivate))
    fail("cannot link the runtime's bitcode");
}

} // namespace ktrc::codegen
