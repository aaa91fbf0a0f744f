// Rows that wait between two regions of a late-bound transformation. The operators `rows.hold` and
// `rows.release` name their shelf by the setting `shelf`.
#pragma once

#include "runtime/base/arena.h"
#include "runtime/engine/scope.h"

namespace ktrc {

class HeldRows {
public:
  struct Shelf {
    /// Row after row.
    std::vector<Value> cells;
    size_t rowCount = 0;
    Arena bytes;
  };

  /// While it lives, it serves the operators of that run.
  explicit HeldRows(const Scope &scope);
  HeldRows(const HeldRows &) = delete;
  ~HeldRows();

  std::map<int64_t, Shelf> shelves;

private:
  const Scope &scope;
};

} // namespace ktrc
