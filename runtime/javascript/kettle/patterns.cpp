// Kettle's functions that take Java's regular expressions.
#include "runtime/base/builtin.h"
#include "runtime/base/error.h"
#include "runtime/java/recent.h"
#include "runtime/regex/regex.h"
#include "runtime/text/search.h"

namespace ktrc::javascript {

static const Regex &recentRegex(Str pattern) {
  thread_local java::Recent<std::pair<std::string, std::unique_ptr<Regex>>> regexes;
  return *regexes
              .find([&](const auto &known) { return known.first == pattern; },
                    [&] { return std::pair(std::string(pattern), std::make_unique<Regex>(pattern)); })
              .second;
}

/// Most calls replace plain text with plain text, which needs no regex.
static bool isPlain(Str pattern, Str replacement) {
  return !pattern.empty() && pattern.find_first_of("\\^$.|?*+()[]{}") == Str::npos &&
         replacement.find_first_of("\\$") == Str::npos;
}

static Str replacePairs(Context &context, Str text, std::span<const Value> pairs) {
  if (pairs.size() % 2 != 0)
    fail("replace needs a replacement for each pattern");
  for (size_t i = 0; i < pairs.size(); i += 2) {
    Str pattern = pairs[i].text(), replacement = pairs[i + 1].text();
    text = isPlain(pattern, replacement) ? replaceText(context.arena, text, pattern, replacement)
                                         : recentRegex(pattern).replace(context.arena, text, replacement);
  }
  return text;
}
KTRC_BUILTIN(kettle_replace, replacePairs, PerRun);

namespace {
struct Replacement {
  Str pattern;
  Str text;
  /// Null if both are plain.
  const Regex *regex;
};
} // namespace

static const Replacement *prepareReplacement(Context &context, Str pattern, Str text) noexcept {
  Arena &arena = context.arena;
  try {
    const Regex *regex = isPlain(pattern, text) ? nullptr : &arena.make<Regex>(pattern);
    return &arena.make<Replacement>(Replacement{arena.copy(pattern), arena.copy(text), regex});
  } catch (const Error &) {
    return nullptr;
  }
}
static Str applyReplacement(Context &context, const Replacement &replacement, Str text) {
  return replacement.regex ? replacement.regex->replace(context.arena, text, replacement.text)
                           : replaceText(context.arena, text, replacement.pattern, replacement.text);
}
KTRC_BUILTIN(kettle_replacement, prepareReplacement, PerRun);
KTRC_BUILTIN(kettle_apply_replacement, applyReplacement, PerRun);

/// Counts from 1.
static int64_t firstMatching(Str text, std::span<const Value> patterns) {
  for (size_t i = 0; i < patterns.size(); ++i)
    if (recentRegex(patterns[i].text()).matchWhole(text))
      return static_cast<int64_t>(i) + 1;
  return -1;
}
KTRC_BUILTIN(kettle_is_reg_exp, firstMatching, PerRun);

static const TextList *groupsOf(Context &context, Str text, Str pattern) {
  Match match = recentRegex(pattern).matchWhole(text);
  if (!match || match.groupCount == 0)
    return nullptr;
  auto &groups = context.arena.make<TextList>();
  for (size_t group = 1; group <= match.groupCount; ++group)
    groups.add(context.arena, match.group(group).value_or(Str()));
  return &groups;
}
KTRC_BUILTIN(kettle_groups, groupsOf, PerRun);

static int64_t countMatches(std::optional<Str> text, std::optional<Str> pattern) {
  if (!text || !pattern || text->empty())
    return 0;
  const Regex &regex = recentRegex(*pattern);
  int64_t count = 0;
  for (Match match = regex.find(*text); match; match = regex.findNext(match))
    ++count;
  return count;
}
KTRC_BUILTIN(kettle_count_matches, countMatches, PerRun);

} // namespace ktrc::javascript
