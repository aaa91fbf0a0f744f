// The Calculator's `*` on text, and the regular expression behind a condition's LIKE.
#include "runtime/base/builtin.h"
#include "runtime/text/search.h"

namespace ktrc {

/// As in Kettle, a negative count leaves the text as it is.
static Str repeatText(Context &context, Str text, int64_t count) {
  count = static_cast<int32_t>(count);
  if (count < 0 || text.empty())
    return text;
  TextBuilder result = TextBuilder::start(context.arena, 0);
  result.reserve(context.arena, text.size() * count);
  for (int64_t i = 0; i < count; ++i)
    appendText(context.arena, result, text);
  return result.finish(context.arena);
}
KTRC_BUILTIN(string_times, repeatText, Pure);

static Str likeToRegex(Context &context, Str pattern) {
  Arena &arena = context.arena;
  pattern = replaceText(arena, pattern, arena.copy("%"), arena.copy(".*"));
  return replaceText(arena, pattern, arena.copy("?"), arena.copy("."));
}
KTRC_BUILTIN(string_like_to_regex, likeToRegex, Pure);

} // namespace ktrc
