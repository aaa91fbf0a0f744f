// Describes the fields of result rows to the runtime, which checks that writer and reader agree.
#pragma once

#include "frontend/lowering/values.h"

namespace ktrc::frontend {

inline Attr describeResultField(FieldMeta meta) {
  std::string name = std::exchange(meta.name, {});
  return Attr::dict(
      {{"name", name}, {"type", typeName(meta.storedType())}, {"format", describeFormat(meta).print()}});
}

} // namespace ktrc::frontend
