// The rules that one row has broken: a list in the batch's arena, which is null while there are none.
//
// Each has three parts: 0 is its description, 1 its field and 2 its code.
#include "runtime/base/ascii.h"
#include "runtime/base/builtin.h"

#include <algorithm>

namespace ktrc {
namespace {

struct Violation {
  const Violation *previous;
  /// With those before it.
  int64_t count;
  std::array<Str, 3> parts;
};

} // namespace

static const Violation *addViolation(Context &context, const Violation *previous, Str description, Str field,
                                     Str code) noexcept {
  return &context.arena.make<Violation>(
      Violation{previous, previous ? previous->count + 1 : 1, {description, field, code}});
}

static int64_t countViolations(const Violation &last) noexcept { return last.count; }

static Str partOf(const Violation &last, int64_t index, int64_t part) noexcept {
  const Violation *violation = &last;
  while (violation->count > index + 1)
    violation = violation->previous;
  return violation->parts[part];
}

static Str joinParts(Context &context, const Violation &last, Str separator, int64_t part) {
  TextBuilder joined = TextBuilder::start(context.arena, 64);
  for (int64_t i = 0; i < last.count; ++i) {
    joined.append(context.arena, i ? separator : Str());
    joined.append(context.arena, partOf(last, i, part));
  }
  return joined.finish(context.arena);
}

static bool hasNonDigit(Str text) noexcept { return !std::ranges::all_of(text, isAsciiDigit); }

KTRC_BUILTIN(violations_add, addViolation, PerRun);
KTRC_BUILTIN(violations_count, countViolations, PerRun);
KTRC_BUILTIN(violations_part, partOf, PerRun);
KTRC_BUILTIN(violations_join, joinParts, PerRun);
KTRC_BUILTIN(violations_has_non_digit, hasNonDigit, Pure);

} // namespace ktrc
