#include "runtime/convert/field_reader.h"

#include "runtime/base/environment.h"
#include "runtime/base/error.h"
#include "runtime/text/trim.h"

namespace ktrc {

FieldReader::FieldReader(const Attr &format)
    : name(format["name"].text()), trimsLeft(format["trimLeft"].flag()),
      trimsRight(format["trimRight"].flag()) {}

Str FieldReader::trimmed(Str text) const noexcept {
  if (trimsLeft)
    text = trimLeft(text);
  return trimsRight ? trimRight(text) : text;
}

void FieldReader::refuse(Str text, std::string_view reason) const {
  Error error(fmt::format("field `{}` has the value `{}`, which {}", name, text, reason));
  error.field = name;
  throw std::move(error);
}

std::string maskOrDefault(const Attr &format, Type type) {
  if (const std::string &mask = format["mask"].text(); !mask.empty())
    return mask;
  auto configured = [](std::string_view property, const char *standard) -> std::string {
    std::string mask = environment.properties.get(property);
    return mask.empty() ? standard : mask;
  };
  switch (type) {
  case Type::Integer:
    return configured("KETTLE_DEFAULT_INTEGER_FORMAT", "####0;-####0");
  case Type::Number:
    return configured("KETTLE_DEFAULT_NUMBER_FORMAT", "####0.0#########;-####0.0#########");
  case Type::BigNumber:
    return configured("KETTLE_DEFAULT_BIGNUMBER_FORMAT",
                      "######0.0###################;-######0.0###################");
  case Type::Date:
    return configured("KETTLE_DEFAULT_DATE_FORMAT", "yyyy/MM/dd HH:mm:ss.SSS");
  case Type::Timestamp:
    return configured("KETTLE_DEFAULT_TIMESTAMP_FORMAT", "yyyy/MM/dd HH:mm:ss.SSSSSSSSS");
  default:
    return {};
  }
}

Type typeOfFormat(const Attr &format) { return typeNamed(format["type"].text()).value_or(Type::String); }

} // namespace ktrc
