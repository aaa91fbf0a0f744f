// Reading a match. Each gives null for no match, or for a group that took no part or does not exist.
#include "runtime/base/builtin.h"
#include "runtime/regex/regex.h"
#include "runtime/text/wtf8.h"

namespace ktrc {

static std::optional<Str> group(const Match *match, int64_t index) noexcept {
  return match && static_cast<uint64_t>(index) <= match->groupCount ? match->group(index) : std::nullopt;
}

template <bool isEnd>
static std::optional<int64_t> position(const Match *match, int64_t index) noexcept {
  if (!group(match, index))
    return std::nullopt;
  size_t offset = isEnd ? match->end(index) : match->start(index);
  return match->subjectIsAscii ? offset : utf16Length({match->subject.data(), offset});
}

KTRC_BUILTIN(match_group, group, PerRun);
KTRC_BUILTIN(match_start, position<false>, PerRun);
KTRC_BUILTIN(match_end, position<true>, PerRun);

} // namespace ktrc
