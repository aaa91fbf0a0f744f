#pragma once

#include "runtime/sheets/cell.h"

namespace ktrc::sheets {

/// Rows that move down within one sheet.
struct RowShift {
  std::string sheet;
  int64_t firstRow;
  int64_t distance;
};

/// A formula or a list of ranges, with its references to those rows following them. `isInSheet` says whether
/// a reference that names no sheet means that one.
std::string shiftReferences(Str text, const RowShift &shift, bool isInSheet);

} // namespace ktrc::sheets
