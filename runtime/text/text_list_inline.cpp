#include "runtime/text/text_list.h"

#include "runtime/base/builtin.h"

namespace ktrc {

/// A null list has no pieces.
static int64_t pieceCount(const TextList *list) noexcept { return list ? std::ssize(list->items()) : 0; }
/// Null past the end.
static std::optional<Str> pieceAt(const TextList *list, int64_t index) noexcept {
  if (index < 0 || index >= pieceCount(list))
    return std::nullopt;
  return list->items()[index];
}
KTRC_BUILTIN(pieces_count, pieceCount, PerRun);
KTRC_BUILTIN(pieces_at, pieceAt, PerRun);

} // namespace ktrc
