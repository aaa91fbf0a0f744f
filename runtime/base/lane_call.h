// The form in which the interpreter calls a built-in: on up to 64 rows, or lanes, at once.
#pragma once

#include "runtime/base/builtin_table.h"
#include "runtime/base/context.h"

#include <bit>

namespace ktrc {

/// A value for each lane. With a stride of zero, all lanes share one.
struct LaneValues {
  Value *first;
  size_t stride;

  Value &operator[](size_t lane) const { return first[lane * stride]; }
};

struct LaneCall {
  const LaneValues *arguments;
  LaneValues results;
  const uint32_t *origins;
  /// A bit for each lane still to do. If the call throws, the lowest is the lane that failed.
  uint64_t lanes;
};

/// A built-in with its loop over lanes compiled in. Only those of *_inline.cpp files have one.
struct LaneBuiltin {
  Builtin::Function *single;
  void (*function)(Context &context, LaneCall &call);
};

std::span<const LaneBuiltin> allLaneBuiltins();

} // namespace ktrc
