// One column's aggregate over groups of adjacent rows. A group may span any number of batches.
#pragma once

#include "runtime/base/arena.h"
#include "runtime/base/variables.h"
#include "runtime/engine/batch.h"
#include "runtime/engine/plan.h"

namespace ktrc {

class Aggregate {
public:
  virtual ~Aggregate() = default;

  /// Takes a column of the rows. A group ends before each row in `breaks`, and its result goes to the same
  /// column of the next row of `results`, which has one for each break.
  virtual void add(Arena &arena, const Batch &rows, std::span<const uint32_t> breaks, size_t column,
                   const Batch &results) = 0;
  /// Ends the last group, which is empty if no row came.
  virtual Value finish(Arena &arena) = 0;
};

/// The kinds are those of combiners.h, and:
///
///   concat {separator}                 of Strings
///   deviation {sample}                 of Numbers
///   percentile {method, percent}       of Numbers: "interpolated", "nearest", "weighted" or "midpoint"
///   distinct                           counts keys
std::unique_ptr<Aggregate> makeAggregate(const Attr &description, Type type, const Variables &variables);

} // namespace ktrc
