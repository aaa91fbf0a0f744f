// Reads a workbook, one row of one sheet at a time. A formula gives its stored result.
#pragma once

#include "runtime/sheets/cell.h"

#include <memory>
#include <vector>

namespace ktrc::sheets {

struct SheetRow {
  /// Sets a cell, with blanks before it. Throws past the last column.
  void put(int64_t column, Cell cell);

  int64_t index = -1;
  std::vector<Cell> cells;
};

class Workbook {
public:
  /// The content tells whether it is xls, xlsx or ods.
  static std::unique_ptr<Workbook> open(const std::string &path);
  virtual ~Workbook() = default;

  virtual void openSheet(size_t index) = 0;
  /// Gives the next row that the sheet stores, with text that lasts until the next call. False at the end.
  virtual bool readRow(SheetRow &row) = 0;

  std::vector<std::string> sheetNames;
};

class Package;
std::unique_ptr<Workbook> openXls(const std::string &path);
std::unique_ptr<Workbook> openXlsx(Package package);
std::unique_ptr<Workbook> openOds(Package package);

} // namespace ktrc::sheets
