// The columns that the operator `xml.read_events` can give.
#pragma once

#include <cstdint>

namespace ktrc::xml {

enum class EventColumn : uint8_t {
  FileName,
  RowNumber,
  TypeCode,
  TypeName,
  Line,
  Column,
  ElementId,
  ParentId,
  Level,
  Path,
  ParentPath,
  Name,
  Value,
};

} // namespace ktrc::xml
