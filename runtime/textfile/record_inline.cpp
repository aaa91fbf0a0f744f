// Reads the fields of a record, in the form that records.h describes, without copying them.
#include "runtime/textfile/record_builtins.h"

#include "runtime/base/builtin.h"
#include "runtime/textfile/byte_search.h"

namespace ktrc {

static std::optional<Str> field(Context &context, const uint32_t &record, int64_t index, int64_t quoteByte,
                                bool isLast) noexcept {
  const auto quote = static_cast<char>(quoteByte);
  uint32_t start = (&record)[index] + 1, end = (&record)[index + 1];
  if (isLast)
    end -= (context.chunk + end)[-1] == '\r';
  Str text(context.chunk + start, end - start);
  // A branch serves better than arithmetic: most columns are always quoted, or never.
  if (*text.data() != quote)
    return text;
  // Short text with no quote of its own needs no call. The lone quote of a null wraps around to a huge size.
  text = Str(text.data() + 1, text.size() - 2);
  uint64_t quotes = findByte16(text.data(), quote) | findByte16(text.data() + 16, quote) << 16;
  if (text.size() <= static_cast<size_t>(__builtin_ctzll(quotes | uint64_t{1} << 32)))
    return text;
  if (text.size() == SIZE_MAX)
    return std::nullopt;
  return undoubleQuotes(context.arena, text, quote);
}
KTRC_BUILTIN(record_field, field, Reads);

/// Text that is empty, or exactly the one that stands for null, is null.
static std::optional<Str> nullIf(Str text, std::optional<Str> nullText) noexcept {
  return text.empty() || (nullText && text == *nullText) ? std::nullopt : std::optional(text);
}
KTRC_BUILTIN(record_null_if, nullIf, Pure);

static Str checked(Str text, Str field, Str encoding) {
  if (text.size() == 1 && text[0] == Encoding::invalidMark) [[unlikely]]
    failInvalidField(field, encoding);
  return text;
}
KTRC_BUILTIN(record_checked, checked, PerRun);

} // namespace ktrc
