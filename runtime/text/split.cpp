// Splitting at a literal delimiter. The pieces are views of the text.
#include "runtime/base/builtin.h"
#include "runtime/text/search.h"
#include "runtime/text/text_list.h"

namespace ktrc {

/// Keeps empty pieces. An empty delimiter is found after each character.
static TextList &split(Context &context, Str text, Str delimiter) noexcept {
  auto &pieces = context.arena.make<TextList>();
  size_t start = 0;
  while (start < text.size()) {
    size_t end = start;
    if (delimiter.empty())
      nextCodePoint(text, end);
    else if ((end = findBytes(text, delimiter, start)) == Str::npos)
      break;
    pieces.add(context.arena, text.substr(start, end - start));
    start = end + delimiter.size();
  }
  pieces.add(context.arena, text.substr(start));
  return pieces;
}
KTRC_BUILTIN(string_split, split, PerRun);

static size_t countOccurrences(Str text, Str wanted) {
  size_t count = 0;
  for (size_t at = 0; (at = findBytes(text, wanted, at)) != Str::npos; at += wanted.size())
    ++count;
  return count;
}

/// Drops the first and the last enclosure, wherever they stand.
static Str withoutEnclosure(Arena &arena, Str piece, Str enclosure) {
  size_t first = piece.find(enclosure), inside = first + enclosure.size(), last = piece.rfind(enclosure);
  if (first == Str::npos || last < inside)
    return piece;
  TextBuilder bare = TextBuilder::start(arena, piece.size());
  for (Str part :
       {piece.substr(0, first), piece.substr(inside, last - inside), piece.substr(last + enclosure.size())})
    appendText(arena, bare, part);
  return bare.finish(arena);
}

/// Drops trailing empty pieces, and joins those between enclosures. An empty delimiter splits nothing.
static const TextList &splitEnclosed(Context &context, Str text, Str delimiter, Str enclosure,
                                     bool removesEnclosure) noexcept {
  Arena &arena = context.arena;
  if (delimiter.empty() || text.empty()) {
    auto &whole = arena.make<TextList>();
    whole.add(arena, text);
    return whole;
  }
  TextList &parts = split(context, text, delimiter);
  parts.dropTrailingEmpty();
  if (enclosure.empty() || findBytes(text, enclosure) == Str::npos)
    return parts;

  auto &pieces = arena.make<TextList>();
  const char *openedAt = nullptr;
  for (Str part : parts.items()) {
    size_t enclosures = countOccurrences(part, enclosure);
    bool isOpen = (openedAt != nullptr) != (enclosures % 2 == 1) && enclosures <= 2;
    Str piece(openedAt ? openedAt : part.begin(), part.end());
    openedAt = isOpen ? piece.data() : nullptr;
    if (!isOpen)
      pieces.add(arena, removesEnclosure ? withoutEnclosure(arena, piece, enclosure) : piece);
  }
  if (openedAt)
    pieces.add(arena, {openedAt, text.end()});
  return pieces;
}
KTRC_BUILTIN(string_split_enclosed, splitEnclosed, PerRun);

/// The first piece with the prefix, or null.
static std::optional<Str> startingWith(const TextList *pieces, Str prefix, bool dropsPrefix) noexcept {
  for (Str piece : pieces ? pieces->items() : std::span<Str>())
    if (piece.starts_with(prefix))
      return piece.substr(dropsPrefix ? prefix.size() : 0);
  return std::nullopt;
}
KTRC_BUILTIN(pieces_starting_with, startingWith, PerRun);

} // namespace ktrc
