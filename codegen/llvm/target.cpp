#include "codegen/llvm/target.h"

#include "runtime/base/error.h"

#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

namespace ktrc::codegen {

static constexpr const char *triple = "x86_64-pc-linux-gnu";

/// The built-ins arrive optimised, so what is left is to dissolve their argument cells, thread the null
/// checks and share loads. The last passes serve the loops of scripts.
static constexpr const char *pipeline =
    "always-inline,globaldce,"
    "cgscc(inline,function(sroa,early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>,jump-threading,"
    "correlated-propagation,simplifycfg,loop-mssa(loop-rotate,licm),loop(indvars,loop-deletion,loop-unroll-"
    "full),"
    "sroa,gvn,sccp,instcombine<no-verify-fixpoint>,jump-threading,dse,adce,simplifycfg)),"
    "globaldce,deadargelim,constmerge";

Target::Target() {
  static const llvm::Target *target = [] {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeX86AsmParser();
    std::string problem;
    return llvm::TargetRegistry::lookupTarget(triple, problem);
  }();
  llvm::TargetOptions options;
  options.FunctionSections = options.DataSections = options.UseInitArray = true;
  options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
  machine.reset(target->createTargetMachine(triple, "x86-64-v2", "", options, llvm::Reloc::Static));
}

Target::~Target() = default;

void Target::adopt(llvm::Module &module) const {
  module.setTargetTriple(triple);
  module.setDataLayout(machine->createDataLayout());
}

void Target::optimize(llvm::Module &module) const {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager callGraph;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(machine.get());
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(callGraph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraph, modules);
  llvm::ModulePassManager passes;
  llvm::cantFail(builder.parsePassPipeline(passes, pipeline));
  passes.run(module, modules);
}

std::string Target::emitObject(llvm::Module &module) const {
  llvm::SmallString<0> object;
  llvm::raw_svector_ostream stream(object);
  llvm::legacy::PassManager passes;
  if (machine->addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::ObjectFile))
    fail("this LLVM cannot write x86-64 objects");
  passes.run(module);
  return std::string(object);
}

} // namespace ktrc::codegen
