#include "runtime/text/similarity.h"

#include "runtime/base/builtin.h"
#include "runtime/text/case.h"

#include <algorithm>
#include <span>

namespace ktrc {

using Units = std::u16string_view;

template <bool allowsSwaps>
int64_t editDistance(Context &context, Str first, Str second) noexcept {
  Units a = toUtf16(context.arena, first), b = toUtf16(context.arena, second);
  size_t width = b.size() + 1;
  uint32_t *row = context.arena.allocateArray<uint32_t>(3 * width), *above = row + width,
           *twoAbove = above + width;
  for (uint32_t j = 0; j < width; ++j)
    row[j] = j;
  for (uint32_t i = 1; i <= a.size(); ++i) {
    twoAbove = std::exchange(above, std::exchange(row, twoAbove));
    row[0] = i;
    for (size_t j = 1; j < width; ++j) {
      row[j] = std::min(std::min(above[j], row[j - 1]) + 1, above[j - 1] + (a[i - 1] != b[j - 1]));
      if (allowsSwaps && i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], twoAbove[j - 2] + 1);
    }
  }
  return row[b.size()];
}

template int64_t editDistance<false>(Context &, Str, Str) noexcept;
template int64_t editDistance<true>(Context &, Str, Str) noexcept;

int64_t needlemanWunsch(Context &context, Str a, Str b) noexcept {
  return -editDistance<false>(context, foldCase(context.arena, a), foldCase(context.arena, b));
}

KTRC_BUILTIN(similarity_levenshtein, editDistance<false>, Pure);
KTRC_BUILTIN(similarity_damerau_levenshtein, editDistance<true>, Pure);
KTRC_BUILTIN(similarity_needleman_wunsch, needlemanWunsch, Pure);

static double jaroScore(size_t common, size_t outOfOrder, size_t firstSize, size_t secondSize) {
  auto share = [](size_t part, size_t whole) {
    return static_cast<double>(part) / static_cast<double>(whole);
  };
  return (share(common, firstSize) + share(common, secondSize) + share(common - outOfOrder / 2, common)) / 3;
}

static double jaroOfUnits(Arena &arena, Units a, Units b) {
  Units longer = a.size() > b.size() ? a : b, shorter = a.size() > b.size() ? b : a;
  size_t reach = std::max<size_t>(longer.size() / 2, 1) - 1, common = 0;
  bool *isTaken = arena.allocateArray<bool>(longer.size());
  std::fill_n(isTaken, longer.size(), false);
  char16_t *matched = arena.allocateArray<char16_t>(shorter.size());
  for (size_t i = 0; i < shorter.size(); ++i)
    for (size_t j = i - std::min(i, reach); j < std::min(i + reach + 1, longer.size()); ++j)
      if (!isTaken[j] && longer[j] == shorter[i]) {
        isTaken[j] = true;
        matched[common++] = shorter[i];
        break;
      }
  if (common == 0)
    return 0;
  size_t outOfOrder = 0;
  for (size_t j = 0; j < longer.size(); ++j)
    outOfOrder += isTaken[j] && longer[j] != *matched++;
  return jaroScore(common, outOfOrder, a.size(), b.size());
}

template <bool favoursPrefix>
double jaro(Context &context, Str first, Str second) noexcept {
  Units a = toUtf16(context.arena, first), b = toUtf16(context.arena, second);
  double similarity = jaroOfUnits(context.arena, a, b);
  if (!favoursPrefix || similarity < 0.7)
    return similarity;
  auto prefix = static_cast<double>(std::ranges::mismatch(a, b).in1 - a.begin());
  double weight = std::min(0.1, 1 / static_cast<double>(std::max(a.size(), b.size())));
  return similarity + weight * prefix * (1 - similarity);
}
template double jaro<false>(Context &, Str, Str) noexcept;
template double jaro<true>(Context &, Str, Str) noexcept;
KTRC_BUILTIN(similarity_jaro, jaro<false>, Pure);
KTRC_BUILTIN(similarity_jaro_winkler, jaro<true>, Pure);

/// The units of `a` that have a partner near their place in `b`.
static Units unitsWithPartners(Arena &arena, Units a, Units b) {
  size_t reach = std::min(a.size(), b.size()) / 2 + 1, count = 0;
  bool *isTaken = arena.allocateArray<bool>(b.size());
  std::fill_n(isTaken, b.size(), false);
  char16_t *kept = arena.allocateArray<char16_t>(a.size());
  for (size_t i = 0; i < a.size(); ++i)
    for (size_t j = i - std::min(i, reach); j < std::min(i + reach, b.size()); ++j)
      if (b[j] == a[i] && !std::exchange(isTaken[j], true)) {
        kept[count++] = a[i];
        break;
      }
  return {kept, count};
}

template <bool favoursPrefix>
double fuzzyJaro(Context &context, Str first, Str second) noexcept {
  Arena &arena = context.arena;
  Units a = toUtf16(arena, toLowerCase(arena, first, CaseRules::General)),
        b = toUtf16(arena, toLowerCase(arena, second, CaseRules::General));
  Units ofA = unitsWithPartners(arena, a, b), ofB = unitsWithPartners(arena, b, a);
  if (ofA.empty() || ofA.size() != ofB.size())
    return 0;
  size_t common = ofA.size(), outOfOrder = 0;
  for (size_t i = 0; i < common; ++i)
    outOfOrder += ofA[i] != ofB[i];
  double similarity = jaroScore(common, outOfOrder, a.size(), b.size());
  auto prefix = static_cast<double>(std::min<ptrdiff_t>(std::ranges::mismatch(a, b).in1 - a.begin(), 4));
  return favoursPrefix ? similarity + prefix * 0.1 * (1 - similarity) : similarity;
}
template double fuzzyJaro<false>(Context &, Str, Str) noexcept;
template double fuzzyJaro<true>(Context &, Str, Str) noexcept;

static std::span<uint32_t> sortedLetterPairs(Arena &arena, Str text) {
  Units units = toUtf16(arena, toUpperCase(arena, text, CaseRules::General));
  auto isBlank = [](char16_t unit) { return unit == ' ' || (unit >= '\t' && unit <= '\r'); };
  uint32_t *pairs = arena.allocateArray<uint32_t>(units.size()), *end = pairs;
  for (size_t i = 1; i < units.size(); ++i)
    if (!isBlank(units[i - 1]) && !isBlank(units[i]))
      *end++ = uint32_t{units[i - 1]} << 16 | units[i];
  std::sort(pairs, end);
  return {pairs, end};
}

double letterPairSimilarity(Context &context, Str first, Str second) noexcept {
  if (first.empty() && second.empty())
    return 1;
  std::span<uint32_t> a = sortedLetterPairs(context.arena, first),
                      b = sortedLetterPairs(context.arena, second);
  uint32_t *common = context.arena.allocateArray<uint32_t>(a.size());
  auto shared = static_cast<double>(std::ranges::set_intersection(a, b, common).out - common);
  return 2 * shared / static_cast<double>(a.size() + b.size());
}

} // namespace ktrc
