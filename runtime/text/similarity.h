// How alike two texts are. As in Java, characters are UTF-16 units.
#pragma once

#include "runtime/base/context.h"

namespace ktrc {

/// The fewest insertions, deletions and substitutions, and perhaps swaps of neighbours, between two texts.
template <bool allowsSwaps>
int64_t editDistance(Context &context, Str first, Str second) noexcept;
/// An alignment's score, where a gap or a mismatch counts -1 and case does not matter.
int64_t needlemanWunsch(Context &context, Str a, Str b) noexcept;
/// Kettle's Winkler bonus is for the whole common prefix, not only its first four characters.
template <bool favoursPrefix>
double jaro(Context &context, Str first, Str second) noexcept;
/// Fuzzy match's own: the window is as wide as half the shorter text, and the bonus is for four characters.
template <bool favoursPrefix>
double fuzzyJaro(Context &context, Str first, Str second) noexcept;
/// The share of the pairs of neighbouring letters in their words that the texts have in common, in any case.
double letterPairSimilarity(Context &context, Str first, Str second) noexcept;

} // namespace ktrc
