// Dates and numbers from and to text, under a mask that has been prepared.
#pragma once

#include "runtime/base/builtin_table.h"
#include "runtime/base/context.h"
#include "runtime/base/error.h"
#include "runtime/convert/number_converter.h"
#include "runtime/time/date_format.h"

#include <cmath>

/// The built-in that prints numeric fields, whose fast path serves scripts too.
extern "C" ktrc::Builtin::Function ktrc_convert_format_number;

namespace ktrc::javascript {

struct NumberMask {
  NumberMask(std::string text, const Locale &locale);

  std::string text;
  DecimalFormat reader;
  NumberWriter writer;
  /// As `str2num` does when it is given no mask.
  bool skipsBlanks = false;
};

inline Str formatDate(Context &context, const DateFormat &format, Date date) noexcept {
  char *start = context.arena.allocate(format.maxSize());
  size_t size = format.format(start, date.millis) - start;
  context.arena.shrink(start, format.maxSize(), size);
  return {start, size};
}

inline Date parseDate(const DateFormat &format, Str text) {
  std::optional<int64_t> millis = format.parse(text);
  if (!millis)
    fail("str2date: `{}` is no date under the mask `{}`", text, format.mask());
  return {*millis};
}

inline Str formatNumber(Context &context, const NumberMask &mask, double number) {
  if (std::isnan(number))
    fail("num2str: the value is not a number");
  Value arguments[] = {Value::ofObject(&mask.writer), Value::ofNumber(number)}, text;
  ktrc_convert_format_number(context, arguments, 2, text);
  return text.text();
}

} // namespace ktrc::javascript
