// The native back end. It is a library that ktrc loads only when there is code to generate, because loading
// LLVM takes longer than most runs do. This header is free of LLVM.
#pragma once

#include "ir/dataflow.h"

namespace ktrc::codegen {

/// What goes into one object file.
struct Unit {
  struct Stages {
    const ir::Transformation *transformation;
    /// The symbol of each stage's NativeStage.
    std::vector<std::string> symbols;
  };

  /// `main`, which calls `callee(argc, argv, text, stages)`.
  struct Main {
    std::string callee;
    std::string text;
    std::vector<std::string> stages;
  };

  std::vector<Stages> parts;
  std::optional<Main> main;
};

enum class UnitFormat : uint8_t { Object, LlvmText };

} // namespace ktrc::codegen

/// May be called from several threads at once.
extern "C" void ktrc_compile_unit(const ktrc::codegen::Unit &unit, const std::string &bitcodePath,
                                  ktrc::codegen::UnitFormat format, std::string &output);
