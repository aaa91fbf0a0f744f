// What the steps that overwrite a list of fields have in common.
#pragma once

#include "frontend/lowering/step.h"

#include <fmt/core.h>

namespace ktrc::frontend {

/// Gives each listed field of the row to the code, with its entry. Reports a field that is listed twice.
inline void forEachFieldToSet(StageBuilder &b, FunctionRef<void(const Setting &entry, Field &field)> code) {
  std::vector<bool> isSet(b.row.fields.size());
  for (const Setting &entry : b.step["fields"].all("field")) {
    std::optional<size_t> position = b.row.find(entry["name"]);
    if (!position) {
      entry.ignore();
      continue;
    }
    if (isSet[*position])
      entry["name"].error("duplicate-field", fmt::format("sets field `{}` twice", entry["name"].text()));
    isSet[*position] = true;
    code(entry, b.row.fields[*position]);
  }
}

} // namespace ktrc::frontend
