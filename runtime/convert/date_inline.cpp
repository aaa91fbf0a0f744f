// Dates and Timestamps from and to text, around DateFormat's own fast paths.
#include "runtime/base/builtin.h"
#include "runtime/convert/date_converter.h"

namespace ktrc {

static std::optional<Date> parseDate(const DateConverter &converter, Str text) {
  // Trimming changes nothing that the fast path accepts.
  if (std::optional<int64_t> millis = converter.format.parseFixed(text)) [[likely]]
    return Date{*millis};
  return converter.readDate(text);
}
KTRC_BUILTIN(convert_parse_date, parseDate, PerRun);

template <class T>
[[gnu::always_inline]] static TextBuilder print(Arena &arena, TextBuilder out, const DateFormat &format,
                                                T value) {
  char *start = out.reserve(arena, format.maxSize());
  if constexpr (std::is_same_v<T, Date>) [[clang::always_inline]]
    out.size += format.format(start, value.millis) - start;
  else
    out.size += format.formatTimestamp(start, value) - start;
  return out;
}

template <class T>
static Str formatted(Context &context, const DateConverter &converter, T value) noexcept {
  TextBuilder out = TextBuilder::start(context.arena, converter.format.maxSize());
  return print(context.arena, out, converter.format, value).finish(context.arena);
}
template <class T>
static TextBuilder appended(Context &context, TextBuilder out, const DateConverter &converter,
                            std::optional<T> value) {
  return value ? print(context.lines, out, converter.format, *value) : out;
}
KTRC_BUILTIN(convert_format_date, formatted<Date>, PerRun);
KTRC_BUILTIN(convert_format_timestamp, formatted<Timestamp>, PerRun);
KTRC_BUILTIN(convert_append_date, appended<Date>, Reads);
KTRC_BUILTIN(convert_append_timestamp, appended<Timestamp>, Reads);

static Date timestampToDate(Timestamp value) noexcept { return {value.millis}; }
static Timestamp dateToTimestamp(Date value) noexcept { return {value.millis, 0}; }
static int64_t compareTimestamps(Timestamp a, Timestamp b) noexcept {
  return a.millis != b.millis ? (a.millis < b.millis ? -1 : 1) : int64_t{a.nanos} - b.nanos;
}
KTRC_BUILTIN(convert_timestamp_to_date, timestampToDate, Pure);
KTRC_BUILTIN(convert_date_to_timestamp, dateToTimestamp, Pure);
KTRC_BUILTIN(convert_compare_timestamps, compareTimestamps, Pure);

} // namespace ktrc
