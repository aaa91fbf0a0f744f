// Sets of row numbers, written as `1,5..10`.
#include "runtime/base/ascii.h"
#include "runtime/base/builtin.h"
#include "runtime/base/split.h"
#include "runtime/engine/step_run.h"
#include "runtime/rows/setting_numbers.h"

#include <fmt/core.h>

namespace ktrc {
namespace {

struct Range {
  int64_t first, last;
};
using Ranges = std::vector<Range>;

} // namespace

static std::optional<int64_t> rowNumber(Str text) {
  return !text.empty() && isAsciiDigit(text[0]) ? parseWholeNumber(text) : std::nullopt;
}

static const Ranges &parseRanges(Context &context, const StepRun &step, Str text) {
  auto &ranges = context.arena.make<Ranges>();
  for (Str part : splitAtAny(text, ",")) {
    size_t dots = part.find("..");
    std::optional<int64_t> first = rowNumber(part.substr(0, dots));
    std::optional<int64_t> last = dots == Str::npos ? first : rowNumber(part.substr(dots + 2));
    if (first && last && *first <= *last)
      ranges.push_back({*first, *last});
    else
      step.log(LogLevel::Minimal,
               fmt::format("The range [{}] selects no rows: write 5 or 5..10, without blanks", part));
  }
  return ranges;
}
KTRC_BUILTIN(ranges_parse, parseRanges, Reads);

static bool rangesContain(const Ranges &ranges, int64_t row) noexcept {
  return std::ranges::any_of(ranges, [&](Range range) { return row >= range.first && row <= range.last; });
}
KTRC_BUILTIN(ranges_contain, rangesContain, PerRun);

} // namespace ktrc
