// Turns a script into QuickJS's bytecode. The compiler does this, so that executables need not.
#pragma once

#include <string>

struct JSContext;

namespace ktrc::quickjs {

class Allocator;

/// An engine with only the built-in objects that ktrc does not replace. It ends with the allocator.
JSContext *newContext(Allocator &allocator);

struct CompileError {
  std::string message;
  /// From 1.
  size_t line;
};

/// Takes standard JavaScript: see rewrite.h. Code with an empty name keeps no line numbers, so that errors
/// point past it, at the user's script. Throws CompileError.
std::string compile(const std::string &source, const std::string &name);

} // namespace ktrc::quickjs
