// The string built-ins that search, cut and pad. None needs Unicode's tables.
#include "runtime/text/edit.h"

#include "runtime/base/builtin.h"
#include "runtime/text/compare.h"
#include "runtime/text/search.h"

#include <algorithm>
#include <charconv>

namespace ktrc {

std::optional<int32_t> parseJavaInt(Str text, int base) noexcept {
  if (text.starts_with('+') && !text.starts_with("+-"))
    text.remove_prefix(1);
  int32_t value;
  auto [end, problem] = std::from_chars(text.begin(), text.end(), value, base);
  return problem == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

static std::optional<int64_t> toInt(Str text) noexcept { return parseJavaInt(text); }
static int64_t hashCode(Str text) noexcept { return javaHashCode(text); }
KTRC_BUILTIN(string_to_int, toInt, Pure);
KTRC_BUILTIN(string_hash_code, hashCode, Pure);

static int64_t indexOf(Context &context, Str text, Str wanted, int64_t from) noexcept {
  return indexOfText(context.arena, text, wanted, from);
}
static int64_t lastIndexOf(Context &context, Str text, Str wanted, int64_t from) noexcept {
  return lastIndexOfText(context.arena, text, wanted, from);
}
static Str replace(Context &context, Str text, Str wanted, Str replacement) {
  return replaceText(context.arena, text, wanted, replacement);
}
KTRC_BUILTIN(string_index_of, indexOf, Pure);
KTRC_BUILTIN(string_last_index_of, lastIndexOf, Pure);
KTRC_BUILTIN(string_replace, replace, Pure);

/// The UTF-16 unit at an index, or null outside the text.
static std::optional<int64_t> charAt(Str text, int64_t index) noexcept {
  return index < 0 ? std::nullopt : utf16UnitAt(text, index);
}
/// Takes a UTF-16 unit or a code point. Anything else gives null.
static std::optional<Str> ofCodePoint(Context &context, int64_t c) noexcept {
  if (c < 0 || c > 0x10FFFF)
    return std::nullopt;
  char *start = context.arena.allocate(4);
  return Str(start, encodeCodePoint(start, static_cast<char32_t>(c)));
}
KTRC_BUILTIN(string_char_at, charAt, Pure);
KTRC_BUILTIN(string_of_code_point, ofCodePoint, Pure);

/// Lengthens the text with repetitions of the filler, of which the outermost is cut short.
template <bool atLeft>
static Str pad(Context &context, Str text, Str filler, int64_t length) {
  int64_t missing = std::min<int64_t>(length, INT32_MAX) - static_cast<int64_t>(utf16Length(text));
  if (missing <= 0 || filler.empty())
    return text;
  Arena &arena = context.arena;
  size_t fillerLength = utf16Length(filler), whole = missing / fillerLength, rest = missing % fillerLength;
  Str part = atLeft ? utf16Substring(arena, filler, fillerLength - rest, fillerLength)
                    : utf16Substring(arena, filler, 0, rest);
  TextBuilder padded = TextBuilder::start(arena, 0);
  padded.reserve(arena, text.size() + part.size() + whole * filler.size());
  appendText(arena, padded, atLeft ? part : text);
  for (size_t i = 0; i < whole; ++i)
    appendText(arena, padded, filler);
  appendText(arena, padded, atLeft ? text : part);
  return padded.view();
}
KTRC_BUILTIN(string_pad_left, pad<true>, Pure);
KTRC_BUILTIN(string_pad_right, pad<false>, Pure);

/// Negative positions count back from the end, so that `to` is the start. Other mixes cut nothing.
static std::optional<Str> cut(Context &context, Str text, int64_t from, int64_t to) noexcept {
  auto length = static_cast<int64_t>(utf16Length(text));
  if (length == 0 || (from < 0 && to >= 0) || (from > 0 && to < 0) || (from == 0 && to == 0))
    return text;
  if (std::abs(from) > std::min(length, std::abs(to)))
    return std::nullopt;
  if (to > 0)
    return utf16Substring(context.arena, text, from, to);
  return utf16Substring(context.arena, text, std::max<int64_t>(length + to, 0), length + from);
}
KTRC_BUILTIN(string_cut, cut, Pure);

/// Drops every occurrence of some ASCII characters.
static Str removeAny(Context &context, Str text, Str characters) noexcept {
  if (std::ranges::none_of(characters, [&](char c) { return text.find(c) != Str::npos; }))
    return text;
  char *start = context.arena.allocate(text.size()), *end = start;
  for (char c : text) {
    *end = c;
    end += std::ranges::count(characters, c) == 0;
  }
  return {start, end};
}
KTRC_BUILTIN(string_remove_any, removeAny, Pure);

} // namespace ktrc
