#include "runtime/base/builtin.h"
#include "runtime/files/cell_table.h"

namespace ktrc {

static int64_t rowCount(const CellTable &table) noexcept { return static_cast<int64_t>(table.rows); }
static Value cellAt(const CellTable &table, int64_t row, int64_t column) noexcept {
  return table.cells[row * table.width + column];
}

static CellTable &rowOfNulls(Context &context, int64_t width) noexcept {
  auto &table = context.arena.make<CellTable>(width);
  std::fill_n(table.reserveRow(context.arena), width, Value());
  table.rows = 1;
  return table;
}

KTRC_BUILTIN(table_of_nulls, rowOfNulls, Reads);
KTRC_BUILTIN(table_rows, rowCount, Reads);
KTRC_BUILTIN(table_cell, cellAt, Reads);

} // namespace ktrc
