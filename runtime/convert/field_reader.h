// What all conversions of one field's text have in common: its name, its trim type, and how they fail.
#pragma once

#include "runtime/base/attr.h"
#include "runtime/base/value.h"

namespace ktrc {

class FieldReader {
public:
  explicit FieldReader(const Attr &format);

  Str trimmed(Str text) const noexcept;
  /// Throws an Error that names the field and the text. The reason continues "..., which".
  [[noreturn]] void refuse(Str text, std::string_view reason) const;

private:
  std::string name;
  bool trimsLeft;
  bool trimsRight;
};

/// The field's own mask, or else the default of the type, which a KETTLE_DEFAULT_*_FORMAT may replace.
std::string maskOrDefault(const Attr &format, Type type);
Type typeOfFormat(const Attr &format);

} // namespace ktrc
