// The string built-ins that are worth inlining. Indices and lengths count UTF-16 units, as in Java.
#include "runtime/base/ascii.h"
#include "runtime/base/builtin.h"
#include "runtime/text/compare.h"
#include "runtime/text/search.h"
#include "runtime/text/trim.h"

namespace ktrc {

/// Null if any part is null.
static std::optional<Str> concat(Context &context, std::span<const Value> parts) {
  size_t size = 0;
  for (const Value &part : parts) {
    if (part.isNull())
      return std::nullopt;
    size += part.size;
  }
  // Growing is the slow way, and serves only to refuse what is too long.
  TextBuilder result = TextBuilder::start(context.arena, size <= INT32_MAX ? size : 0);
  result.reserve(context.arena, size);
  for (const Value &part : parts) {
    if (startsWithLowSurrogate(part.text())) [[unlikely]] {
      result = withLowSurrogateText(context.arena, result, part.text());
    } else {
      copyInBlocks(result.data + result.size, part.text());
      result.size += part.size;
    }
  }
  return result.view();
}
KTRC_BUILTIN(string_concat, concat, Pure);

static bool equal(Str a, Str b) noexcept { return equalText(a, b); }
static bool isEmpty(Str text) noexcept { return text.empty(); }
static int64_t compare(Str a, Str b) noexcept { return compareText(a, b); }
static bool isAllAscii(Str text) noexcept { return isAscii(text); }
KTRC_BUILTIN(string_is_ascii, isAllAscii, Pure);
KTRC_BUILTIN(string_equal, equal, Pure);
KTRC_BUILTIN(string_is_empty, isEmpty, Pure);
KTRC_BUILTIN(string_compare, compare, Pure);

static int64_t length(Str text) noexcept {
  return static_cast<int64_t>(isAscii(text) ? text.size() : utf16Length(text));
}
/// Limits both indices to the text. The result is empty if they cross.
static Str substring(Context &context, Str text, int64_t from, int64_t to) noexcept {
  size_t end = to < 0 ? 0 : to, start = from < 0 ? 0 : from;
  Str head = text.substr(0, end);
  if (!isAscii(head))
    return utf16Substring(context.arena, text, start, end);
  head.remove_prefix(start < head.size() ? start : head.size());
  return head;
}
KTRC_BUILTIN(string_length, length, Pure);
KTRC_BUILTIN(string_substring, substring, Pure);

static bool startsWith(Context &context, Str text, Str prefix) noexcept {
  if (endsWithHighSurrogate(prefix)) [[unlikely]]
    return indexOfText(context.arena, text, prefix, 0) == 0;
  return commonPrefixSize(text, prefix) == prefix.size();
}
static bool endsWith(Context &context, Str text, Str suffix) noexcept {
  if (startsWithLowSurrogate(suffix)) [[unlikely]]
    return toUtf16(context.arena, text).ends_with(toUtf16(context.arena, suffix));
  return text.size() >= suffix.size() && equalText({text.end() - suffix.size(), text.end()}, suffix);
}
static bool contains(Context &context, Str text, Str part) noexcept {
  if (hasOpenSurrogate(part)) [[unlikely]]
    return indexOfText(context.arena, text, part, 0) >= 0;
  return findBytes(text, part) != Str::npos;
}
KTRC_BUILTIN(string_starts_with, startsWith, Pure);
KTRC_BUILTIN(string_ends_with, endsWith, Pure);
KTRC_BUILTIN(string_contains, contains, Pure);

static Str trimControls(Str text) noexcept { return trimAscii(text); }
KTRC_BUILTIN(string_trim, trimBoth, Pure);
KTRC_BUILTIN(string_trim_left, trimLeft, Pure);
KTRC_BUILTIN(string_trim_right, trimRight, Pure);
KTRC_BUILTIN(string_trim_controls, trimControls, Pure);

static TextBuilder startBuilder(Context &context) noexcept { return TextBuilder::start(context.arena, 128); }
/// Null adds nothing.
static TextBuilder append(Context &context, TextBuilder builder, std::optional<Str> text) {
  appendText(context.arena, builder, text.value_or(Str()));
  return builder;
}
static Str finishBuilder(Context &context, TextBuilder builder) noexcept {
  return builder.finish(context.arena);
}
KTRC_BUILTIN(builder_start, startBuilder, Reads);
KTRC_BUILTIN(builder_append, append, Reads);
KTRC_BUILTIN(builder_finish, finishBuilder, Reads);

} // namespace ktrc
