// The table of built-ins: every operation that scalar IR can call. builtin.h adds rows to it.
#pragma once

#include "runtime/base/value.h"

#include <span>

namespace ktrc {

struct Context;

/// What a built-in touches, from least to most. Whether it can fail is told by `noexcept`.
enum class Effect : uint8_t {
  /// The result depends on the arguments alone, so the compiler may compute it.
  Pure,
  /// Also reads what is fixed for a run, such as the locale or an immutable object.
  PerRun,
  /// Makes a mutable object, or reads what may change: such an object, the clock, a file.
  Reads,
  /// Changes an object of the batch, or logs. It is never removed, but may run ahead.
  Mutates,
  /// Changes what outlives the batch, so its stage sees batches one at a time, in order.
  Ordered,
  /// Changes the outside world, so it runs in order and only after all earlier batches have succeeded.
  Outside,
};

struct Builtin {
  using Function = void(Context &context, const Value *arguments, uint32_t count, Value &result);

  /// `string_upper`, which the IR spells `string.upper`. Its function's symbol is `ktrc_string_upper`.
  std::string_view name;
  Function *function;
  std::span<const Type> parameters;
  Type result;
  Effect effect;
  bool canFail;
  /// The last parameter stands for any number of arguments.
  bool variadic;
};

std::span<const Builtin> allBuiltins();
/// Takes the IR's spelling.
const Builtin *findBuiltin(std::string_view name);

} // namespace ktrc
