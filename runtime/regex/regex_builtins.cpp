// Regular expressions in scalar code. A match is an Object, which is null when there is none.
#include "runtime/base/builtin.h"
#include "runtime/base/error.h"
#include "runtime/regex/regex.h"
#include "runtime/text/wtf8.h"

namespace ktrc {

static const Regex &compile(Context &context, Str pattern, int64_t flags) {
  return context.arena.make<Regex>(pattern, static_cast<uint32_t>(flags));
}
static int64_t groupCount(const Regex &regex) noexcept { return static_cast<int64_t>(regex.groupCount()); }
static int64_t groupNamed(const Regex &regex, Str name) {
  std::optional<size_t> group = regex.groupNamed(name);
  if (!group)
    fail("the regular expression has no group named `{}`", name);
  return static_cast<int64_t>(*group);
}
KTRC_BUILTIN(regex_compile, compile, PerRun);
KTRC_BUILTIN(regex_group_count, groupCount, PerRun);
KTRC_BUILTIN(regex_group_named, groupNamed, PerRun);

static bool matches(const Regex &regex, Str text) { return static_cast<bool>(regex.matchWhole(text)); }
static bool contains(const Regex &regex, Str text) { return static_cast<bool>(regex.find(text)); }
KTRC_BUILTIN(regex_matches, matches, PerRun);
KTRC_BUILTIN(regex_contains, contains, PerRun);

static const Match *kept(Context &context, const Match &match) {
  return match ? &match.keep(context.arena) : nullptr;
}
static const Match *matchWhole(Context &context, const Regex &regex, Str text) {
  return kept(context, regex.matchWhole(text));
}
static const Match *find(Context &context, const Regex &regex, Str text, int64_t fromUnit) {
  return kept(context, regex.find(text, byteOffsetOfUnit(text, fromUnit < 0 ? 0 : fromUnit)));
}
static const Match *findNext(Context &context, const Regex &regex, const Match *previous) {
  return previous ? kept(context, regex.findNext(*previous)) : nullptr;
}
KTRC_BUILTIN(regex_match, matchWhole, PerRun);
KTRC_BUILTIN(regex_find, find, PerRun);
KTRC_BUILTIN(regex_find_next, findNext, PerRun);

static Str replaceAll(Context &context, const Regex &regex, Str text, Str replacement) {
  return regex.replace(context.arena, text, replacement);
}
static Str replaceFirst(Context &context, const Regex &regex, Str text, Str replacement) {
  return regex.replace(context.arena, text, replacement, 1);
}
static const TextList &split(Context &context, const Regex &regex, Str text, int64_t limit) {
  return context.arena.make<TextList>(regex.split(context.arena, text, limit));
}
KTRC_BUILTIN(regex_replace_all, replaceAll, PerRun);
KTRC_BUILTIN(regex_replace_first, replaceFirst, PerRun);
KTRC_BUILTIN(regex_split, split, PerRun);

} // namespace ktrc
