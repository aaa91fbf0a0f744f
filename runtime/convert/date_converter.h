// Date and Timestamp fields from and to text. It is made once for a run, from what `describeFormat` gave.
#pragma once

#include "runtime/convert/field_reader.h"
#include "runtime/time/date_format.h"

namespace ktrc {

class DateConverter {
public:
  explicit DateConverter(const Attr &description);

  /// Empty text is null.
  std::optional<Date> readDate(Str text) const;
  std::optional<Timestamp> readTimestamp(Str text) const;

  FieldReader field;
  DateFormat format;

private:
  [[noreturn]] void refuse(Str text) const;
};

} // namespace ktrc
