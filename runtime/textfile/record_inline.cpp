// Reads the fields of a record, in the form that records.h describes, without copying them.
#include "runtime/textfile/record_builtins.h"

#include "runtime/base/builtin.h"
#include "runtime/text/wtf8.h"

namespace ktrc {

static bool holdsByte(Str text, char byte) {
  const __m128i wanted = _mm_set1_epi8(byte);
  auto find = [&](size_t at) -> uint32_t {
    return _mm_movemask_epi8(_mm_cmpeq_epi8(load16(text.data() + at), wanted));
  };
  size_t at = 0;
#pragma clang loop unroll(disable)
  for (; at + 32 < text.size(); at += 32)
    if (find(at) | find(at + 16))
      return true;
  return (find(at) | find(at + 16) << 16) & ~(~uint64_t{0} << (text.size() - at));
}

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
  if (text.size() == 1) [[unlikely]]
    return std::nullopt;
  text = Str(text.data() + 1, text.size() - 2);
  return holdsByte(text, quote) ? undoubleQuotes(context.arena, text, quote) : text;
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
