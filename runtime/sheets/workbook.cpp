#include "runtime/sheets/workbook.h"

#include "runtime/base/error.h"
#include "runtime/sheets/compound_file.h"
#include "runtime/sheets/package.h"

namespace ktrc::sheets {

void SheetRow::put(int64_t column, Cell cell) {
  if (column >= mostColumns)
    fail("row {} has more than {} columns", index + 1, mostColumns);
  if (cells.size() <= static_cast<size_t>(column))
    cells.resize(column + 1);
  cells[column] = cell;
}

std::unique_ptr<Workbook> Workbook::open(const std::string &path) {
  char start[compoundSignature.size()];
  Str signature(start, InputFile(path).read(start, sizeof start));
  if (signature == compoundSignature)
    return openXls(path);
  if (!signature.starts_with("PK"))
    fail("'{}' is no xls, xlsx or ods workbook{}", path, signature.empty() ? ": it is empty" : "");
  Package package(path);
  return package.has("content.xml") ? openOds(std::move(package)) : openXlsx(std::move(package));
}

} // namespace ktrc::sheets
