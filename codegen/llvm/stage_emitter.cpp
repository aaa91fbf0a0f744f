#include "codegen/llvm/stage_emitter.h"

#include "codegen/llvm/cell_builder.h"
#include "codegen/llvm/outlined_calls.h"
#include "ir/analysis.h"
#include "runtime/base/context.h"
#include "runtime/engine/batch.h"
#include "runtime/engine/counters.h"
#include "runtime/engine/stage_code.h"

#include <llvm/IR/MDBuilder.h>

#include <map>
#include <set>
#include <unordered_map>

namespace ktrc::codegen {
namespace {

using ir::Instruction;
using ir::Op;
using ir::Ref;

std::string symbolOf(const Builtin &builtin) { return "ktrc_" + std::string(builtin.name); }

/// What the functions of one stage share.
struct StageInfo {
  llvm::Module &module;
  const ir::Transformation &transformation;
  const ir::Stage &stage;
  RuntimeBitcode &bitcode;
  std::set<const Builtin *> inlined;
  OutlinedCalls outlined;
  std::unordered_map<Ref, size_t> slots;
  std::vector<llvm::Function *> functions;
};

/// A function's parameters are the frame's five members, then for a script's function the shared variables,
/// its arguments and the place for its result. They are passed apart so that each can be `noalias`.
enum Parameter : uint8_t {
  ContextPointer,
  Slots,
  CountersPointer,
  Batches,
  Input,
  Shared = Input,
  Arguments,
  Result
};

class FunctionEmitter {
public:
  FunctionEmitter(StageInfo &info, llvm::Function *function, bool isHot)
      : info(info), function(function), b(function->getContext()), isHot(isHot) {
    b.SetInsertPoint(newBlock());
    context = function->getArg(ContextPointer);
  }

  void emitOnce(const ir::Block &block) {
    declareSharedVariables();
    emit(block);
    b.CreateRetVoid();
  }

  void emitRowLoop() {
    declareSharedVariables();
    llvm::Value *input = function->getArg(Input);
    llvm::Value *cells = b.loadPointer(input, offsetof(Batch, cells));
    llvm::Value *origins = b.loadPointer(input, offsetof(Batch, origins));
    llvm::Value *count = b.CreateZExt(b.loadWord(input, offsetof(Batch, size)), b.getInt64Ty());
    llvm::BasicBlock *entry = b.GetInsertBlock(), *loop = newBlock(), *done = newBlock();
    b.CreateBr(loop);
    b.SetInsertPoint(loop);
    llvm::PHINode *index = b.CreatePHI(b.getInt64Ty(), 2);
    b.CreateStore(b.CreateLoad(b.getInt32Ty(), b.CreateInBoundsGEP(b.getInt32Ty(), origins, index)),
                  b.offset(context, offsetof(Context, origin)));
    bindParameters(info.stage.parameters, rowAt(cells, index, info.stage.parameters.size()));
    emit(info.stage.body);
    llvm::Value *next = b.CreateAdd(index, b.getInt64(1));
    index->addIncoming(b.getInt64(0), entry);
    index->addIncoming(next, b.GetInsertBlock());
    b.CreateCondBr(b.CreateICmpULT(next, count), loop, done);
    b.SetInsertPoint(done);
    b.CreateRetVoid();
  }

  void emitScriptFunction(const ir::Function &source) {
    shared = function->getArg(Shared);
    placeSharedVariables();
    bindParameters(source.parameters, function->getArg(Arguments));
    b.store(b.constant(Type::Void, {}), function->getArg(Result));
    emit(source.body);
    b.CreateRetVoid();
  }

private:
  struct Handler {
    ir::StepId step;
    llvm::BasicBlock *landingPad;
  };

  llvm::BasicBlock *newBlock() { return llvm::BasicBlock::Create(b.getContext(), "", function); }
  Type typeOf(Ref value) const { return info.transformation.values.type(value); }

  /// Starts a block that control reaches from elsewhere, and so with any step current.
  void enter(llvm::BasicBlock *block) {
    b.SetInsertPoint(block);
    blamedStep.reset();
  }

  llvm::Value *rowAt(llvm::Value *cells, llvm::Value *index, size_t width) {
    return b.CreateInBoundsGEP(b.getInt8Ty(), cells, b.CreateMul(index, b.getInt64(width * sizeof(Value))));
  }

  void bindParameters(const std::vector<Ref> &parameters, llvm::Value *cells) {
    for (size_t i = 0; i < parameters.size(); ++i)
      values[parameters[i]] = b.load(b.cellAt(cells, i), typeOf(parameters[i]));
  }

  void placeSharedVariables() {
    for (size_t i = 0; Ref variable : info.stage.sharedVariables)
      variables[variable] = b.cellAt(shared, i++);
  }

  void declareSharedVariables() {
    shared = b.allocateCells(info.stage.sharedVariables.size());
    placeSharedVariables();
    for (Ref variable : info.stage.sharedVariables)
      b.store(b.constant(Type::Void, {}), variables[variable]);
  }

  llvm::Value *addressOf(Ref variable) {
    if (auto slot = info.slots.find(variable); slot != info.slots.end())
      return b.cellAt(function->getArg(Slots), slot->second);
    llvm::Value *&address = variables[variable];
    if (!address)
      address = b.allocateCells(1);
    return address;
  }

  Cell read(Ref value) {
    if (info.transformation.values.isConstant(value))
      return b.constant(typeOf(value), info.transformation.values.constant(value));
    return info.slots.contains(value) ? b.load(addressOf(value), typeOf(value)) : values.at(value);
  }

  void define(Ref value, Cell cell) {
    if (info.slots.contains(value))
      b.store(cell, addressOf(value));
    else
      values[value] = cell;
  }

  void storeOperands(const Instruction &instruction, llvm::Value *cells, size_t first = 0) {
    for (size_t i = 0; i < instruction.operands.size(); ++i)
      b.store(read(instruction.operands[i]), b.cellAt(cells, first + i));
  }

  llvm::FunctionCallee runtimeFunction(llvm::StringRef name, llvm::Type *result,
                                       llvm::ArrayRef<llvm::Type *> parameters) {
    return info.module.getOrInsertFunction(name, llvm::FunctionType::get(result, parameters, false));
  }

  /// Calls, unwinding to the innermost handler of the instruction's step if it can fail.
  llvm::CallBase *callFor(const Instruction &instruction, llvm::FunctionCallee callee,
                          llvm::ArrayRef<llvm::Value *> arguments) {
    if (!ir::canFail(instruction))
      return b.CreateCall(callee, arguments);
    if (std::exchange(blamedStep, instruction.step) != instruction.step)
      b.CreateStore(b.getInt32(indexOf(instruction.step)), b.offset(context, offsetof(Context, step)));
    for (const Handler &handler : llvm::reverse(handlers))
      if (handler.step == instruction.step) {
        llvm::BasicBlock *next = newBlock();
        llvm::CallBase *call = b.CreateInvoke(callee, next, handler.landingPad, arguments);
        b.SetInsertPoint(next);
        return call;
      }
    return b.CreateCall(callee, arguments);
  }

  /// Room for a result and then the arguments. Calls that stay calls share theirs, which never leaves memory.
  llvm::Value *cellsForCall(size_t arguments, bool isInlined) {
    if (isInlined)
      return b.allocateCells(arguments + 1);
    llvm::Value *&cells = callCells[arguments];
    if (!cells)
      cells = b.allocateCells(arguments + 1);
    return cells;
  }

  llvm::FunctionCallee functionOf(const Builtin &builtin) {
    llvm::Type *pointer = b.getPtrTy();
    return runtimeFunction(symbolOf(builtin), b.getVoidTy(), {pointer, pointer, b.getInt32Ty(), pointer});
  }

  void emitOutlinedCall(const Instruction &call) {
    std::vector<Cell> operands;
    for (Ref operand : call.operands)
      operands.push_back(read(operand));
    auto [callee, arguments] =
        info.outlined.prepare(*llvm::cast<llvm::Function>(functionOf(*call.builtin).getCallee()), context,
                              operands, call.result == Ref::None ? Type::Void : typeOf(call.result));
    llvm::CallBase *made = callFor(call, callee, arguments);
    made->addFnAttr(llvm::Attribute::NoInline);
    if (call.result != Ref::None)
      define(call.result,
             {b.CreateExtractValue(made, 0), b.CreateExtractValue(made, 1), b.CreateExtractValue(made, 2)});
  }

  void emitCall(const Instruction &call) {
    bool isInlined = isHot && info.inlined.contains(call.builtin);
    if (isHot && !isInlined && !call.builtin->variadic && info.bitcode.sizeOf(symbolOf(*call.builtin)) > 0)
      return emitOutlinedCall(call);
    llvm::Value *cells = cellsForCall(call.operands.size(), isInlined);
    if (isInlined)
      storeOperands(call, cells, 1);
    for (size_t i = 0; !isInlined && i < call.operands.size(); ++i)
      b.storeArgument(read(call.operands[i]), b.cellAt(cells, 1 + i));
    llvm::CallBase *made = callFor(call, functionOf(*call.builtin),
                                   {context, b.cellAt(cells, 1), b.getInt32(call.operands.size()), cells});
    made->addFnAttr(isInlined ? llvm::Attribute::AlwaysInline : llvm::Attribute::NoInline);
    if (call.result != Ref::None)
      define(call.result,
             isInlined ? b.load(cells, typeOf(call.result)) : b.loadResult(cells, typeOf(call.result)));
  }

  void emitInvoke(const Instruction &invoke) {
    llvm::Value *cells = cellsForCall(invoke.operands.size(), true);
    storeOperands(invoke, cells, 1);
    callFor(invoke, info.functions[invoke.index],
            {context, function->getArg(Slots), function->getArg(CountersPointer), function->getArg(Batches),
             shared, b.cellAt(cells, 1), cells});
    if (invoke.result != Ref::None)
      define(invoke.result, b.load(cells, typeOf(invoke.result)));
  }

  void emitRow(const Instruction &emit) {
    llvm::Value *batch = b.offset(function->getArg(Batches), emit.index * sizeof(Batch));
    llvm::BasicBlock *full = newBlock(), *ready = newBlock();
    b.CreateCondBr(b.CreateICmpEQ(b.loadWord(batch, offsetof(Batch, size)),
                                  b.loadWord(batch, offsetof(Batch, capacity))),
                   full, ready, llvm::MDBuilder(b.getContext()).createUnlikelyBranchWeights());
    b.SetInsertPoint(full);
    b.CreateCall(runtimeFunction("ktrc_stage_make_room", b.getVoidTy(), {b.getPtrTy(), b.getPtrTy()}),
                 {context, batch});
    b.CreateBr(ready);
    b.SetInsertPoint(ready);
    llvm::Value *size = b.loadWord(batch, offsetof(Batch, size));
    llvm::Value *index = b.CreateZExt(size, b.getInt64Ty());
    llvm::Value *row = rowAt(b.loadPointer(batch, offsetof(Batch, cells)), index, emit.operands.size());
    llvm::Value *origin =
        b.CreateInBoundsGEP(b.getInt32Ty(), b.loadPointer(batch, offsetof(Batch, origins)), index);
    b.CreateStore(b.loadWord(context, offsetof(Context, origin)), origin);
    b.CreateStore(b.CreateAdd(size, b.getInt32(1)), b.offset(batch, offsetof(Batch, size)));
    storeOperands(emit, row);
  }

  void emitBranch(llvm::BasicBlock *start, const ir::Block &block, llvm::BasicBlock *next) {
    enter(start);
    emit(block);
    b.CreateBr(next);
  }

  void emitIf(const Instruction &branch) {
    Cell condition = read(branch.operands[0]);
    llvm::BasicBlock *then = newBlock(), *otherwise = newBlock(), *next = newBlock();
    b.CreateCondBr(b.CreateLogicalAnd(b.CreateIsNull(condition.tag), b.CreateIsNotNull(condition.bits)), then,
                   otherwise);
    emitBranch(then, branch.blocks[0], next);
    emitBranch(otherwise, branch.blocks[1], next);
    enter(next);
  }

  void emitLabelled(const Instruction &instruction) {
    llvm::BasicBlock *start = newBlock(), *next = exits[instruction.index] = newBlock();
    b.CreateBr(start);
    emitBranch(start, instruction.blocks[0], instruction.op == Op::Loop ? start : next);
    enter(next);
  }

  void emitTry(const Instruction &attempt) {
    function->setPersonalityFn(
        llvm::cast<llvm::Constant>(runtimeFunction("__gxx_personality_v0", b.getInt32Ty(), {}).getCallee()));
    llvm::BasicBlock *landingPad = newBlock(), *next = newBlock();
    handlers.push_back({attempt.step, landingPad});
    emit(attempt.blocks[0]);
    handlers.pop_back();
    b.CreateBr(next);

    enter(landingPad);
    llvm::LandingPadInst *pad = b.CreateLandingPad(llvm::StructType::get(b.getPtrTy(), b.getInt32Ty()), 1);
    pad->addClause(llvm::ConstantPointerNull::get(b.getPtrTy()));
    llvm::Value *error =
        b.CreateCall(runtimeFunction("ktrc_stage_catch", b.getPtrTy(), {b.getPtrTy(), b.getPtrTy()}),
                     {context, b.CreateExtractValue(pad, 0)});
    define(attempt.result, {b.CreatePtrToInt(error, b.getInt64Ty()), b.getInt32(0), b.getInt32(0)});
    emitBranch(landingPad, attempt.blocks[1], next);
    enter(next);
  }

  void emit(const ir::Block &block) {
    for (const Instruction &instruction : block)
      emit(instruction);
  }

  void emit(const Instruction &instruction) {
    const std::vector<Ref> &operands = instruction.operands;
    switch (instruction.op) {
    case Op::Call:
      return emitCall(instruction);
    case Op::Var:
      return b.store(read(operands[0]), addressOf(instruction.result));
    case Op::Get:
      return define(instruction.result, b.load(addressOf(operands[0]), typeOf(operands[0])));
    case Op::Set:
      return b.store(read(operands[1]), addressOf(operands[0]));
    case Op::If:
      return emitIf(instruction);
    case Op::Block:
    case Op::Loop:
      return emitLabelled(instruction);
    case Op::Break:
      b.CreateBr(exits.at(instruction.index));
      return enter(newBlock());
    case Op::Try:
      return emitTry(instruction);
    case Op::Invoke:
      return emitInvoke(instruction);
    case Op::Return:
      storeOperands(instruction, function->getArg(Result));
      b.CreateRetVoid();
      return enter(newBlock());
    case Op::Emit:
      return emitRow(instruction);
    case Op::Count: {
      llvm::Value *counter =
          b.offset(function->getArg(CountersPointer),
                   indexOf(instruction.step) * sizeof(Counters) + instruction.index * sizeof(int64_t));
      b.CreateStore(b.CreateAdd(b.CreateLoad(b.getInt64Ty(), counter), b.getInt64(1)), counter);
    }
    }
  }

  StageInfo &info;
  llvm::Function *function;
  CellBuilder b;
  bool isHot;
  llvm::Value *context = nullptr;
  llvm::Value *shared = nullptr;
  std::unordered_map<Ref, Cell> values;
  std::unordered_map<Ref, llvm::Value *> variables;
  std::map<size_t, llvm::Value *> callCells;
  std::unordered_map<uint32_t, llvm::BasicBlock *> exits;
  std::vector<Handler> handlers;
  /// The step that `context->step` is known to hold here.
  std::optional<ir::StepId> blamedStep;
};

std::set<const Builtin *> chooseInlined(const ir::Stage &stage, RuntimeBitcode &bitcode, size_t budget) {
  std::map<std::pair<unsigned, std::string_view>, std::pair<const Builtin *, size_t>> bySize;
  forEachBlock(stage, [&](const ir::Block &block) {
    if (&block == &stage.setup || &block == &stage.finish)
      return;
    ir::walk(block, [&](const Instruction &call) {
      if (unsigned size = call.op == Op::Call ? bitcode.sizeOf(symbolOf(*call.builtin)) : 0)
        bySize.try_emplace({size, call.builtin->name}, call.builtin, 0).first->second.second += size;
    });
  });
  // These shrink to an instruction or two, which is less than calling them takes.
  constexpr unsigned trivialSize = 24;
  std::set<const Builtin *> inlined;
  for (const auto &[key, use] : bySize) {
    auto [builtin, growth] = use;
    if (key.first > trivialSize && growth > budget)
      continue;
    budget -= key.first > trivialSize ? growth : 0;
    inlined.insert(builtin);
  }
  return inlined;
}

llvm::Function *declare(llvm::Module &module, const llvm::Twine &name, size_t parameters) {
  llvm::LLVMContext &context = module.getContext();
  std::vector<llvm::Type *> types(parameters, llvm::PointerType::getUnqual(context));
  auto *function =
      llvm::Function::Create(llvm::FunctionType::get(llvm::Type::getVoidTy(context), types, false),
                             llvm::GlobalValue::InternalLinkage, name, module);
  function->setUWTableKind(llvm::UWTableKind::Sync);
  function->addFnAttr("target-cpu", "x86-64-v2");
  return function;
}

/// Defines `void (const StageFrame &)`, which hands the frame's members to the block's code.
llvm::Constant *defineEntry(StageInfo &info, const llvm::Twine &name, const ir::Block &block) {
  if (block.empty())
    return llvm::ConstantPointerNull::get(llvm::PointerType::getUnqual(info.module.getContext()));
  constexpr size_t members[] = {offsetof(StageFrame, context), offsetof(StageFrame, slots),
                                offsetof(StageFrame, counters), offsetof(StageFrame, batches),
                                offsetof(StageFrame, input)};
  llvm::Function *code = declare(info.module, name, std::size(members));
  bool isHot = &block == &info.stage.body;
  code->addFnAttr(llvm::Attribute::NoInline);
  if (isHot) {
    code->addParamAttr(Slots, llvm::Attribute::NoAlias);
    FunctionEmitter(info, code, true).emitRowLoop();
  } else {
    code->addFnAttr(llvm::Attribute::OptimizeNone);
    FunctionEmitter(info, code, false).emitOnce(block);
  }

  llvm::Function *entry = declare(info.module, name + ".entry", 1);
  CellBuilder b(llvm::BasicBlock::Create(entry->getContext(), "", entry));
  std::vector<llvm::Value *> arguments;
  for (size_t member : members)
    arguments.push_back(b.loadPointer(entry->getArg(0), member));
  b.CreateCall(code, arguments);
  b.CreateRetVoid();
  return entry;
}

} // namespace

llvm::Constant *emitStage(llvm::Module &module, RuntimeBitcode &bitcode,
                          const ir::Transformation &transformation, const ir::Stage &stage,
                          const std::string &name, size_t inlineBudget) {
  StageInfo info{module, transformation, stage, bitcode, chooseInlined(stage, bitcode, inlineBudget)};
  for (Ref slot : ir::slotsOf(stage))
    info.slots.emplace(slot, info.slots.size());
  for (const ir::Function &function : stage.functions)
    info.functions.push_back(declare(module, name + "." + function.name, Result + 1));
  for (size_t i = 0; i < stage.functions.size(); ++i)
    FunctionEmitter(info, info.functions[i], true).emitScriptFunction(stage.functions[i]);
  return llvm::ConstantStruct::getAnon({defineEntry(info, name + ".setup", stage.setup),
                                        defineEntry(info, name + ".rows", stage.body),
                                        defineEntry(info, name + ".finish", stage.finish)});
}

} // namespace ktrc::codegen
