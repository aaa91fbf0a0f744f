// Writes rows into one sheet of a new or existing workbook, and leaves all else in it as it is.
//
// The calls come in this order: arrange the sheets, `openSheet`, rows from top to bottom, `save`.
#pragma once

#include "runtime/io/output_file.h"
#include "runtime/sheets/cell.h"

#include <span>
#include <vector>

namespace ktrc::sheets {

/// What only Excel output sets, and so only xls has. Colours are positions in the standard palette.
struct Look {
  std::string font;
  int64_t points = 10;
  bool bold = false;
  bool italic = false;
  int64_t underline = 0;
  int64_t colour = 0;
  /// Zero for none.
  int64_t background = 0;
  int64_t alignment = 0;
  int64_t rotation = 0;
};

/// A position in the workbook's list of cell styles.
using StyleId = int64_t;

struct StyledCell {
  /// Blank keeps the value that is there.
  Cell cell;
  /// Nothing keeps the style that is there.
  std::optional<StyleId> style;
};

class Editor {
public:
  virtual ~Editor() = default;

  virtual std::vector<std::string> sheetNames() const = 0;
  /// Makes the sheet at `index`, which may be one past the last, empty or a copy of another.
  virtual void replaceSheet(size_t index, const std::string &name, std::optional<size_t> original) = 0;
  /// Makes whatever opens the workbook compute its formulas anew.
  virtual void invalidateResults() = 0;
  virtual void hideSheet(size_t index) = 0;
  virtual void activateSheet(size_t index) = 0;
  virtual std::optional<StyleId> styleAt(size_t sheet, Position position) = 0;
  /// An empty format keeps that of the base.
  virtual StyleId deriveStyle(std::optional<StyleId> base, const std::string &format, const Look *look) = 0;

  /// Gives the number of rows up to the last that exists.
  virtual int64_t openSheet(size_t index) = 0;
  /// The rows from here on will follow those that are written.
  virtual void pushDownFrom(int64_t row) = 0;
  virtual void protectSheet(uint16_t passwordHash) = 0;
  /// In characters. Later calls replace earlier ones, until the first rows have been written out.
  virtual void setWidths(int64_t firstColumn, std::span<const size_t> widths) = 0;
  virtual bool hasCell(Position position) const = 0;
  /// A height, in twentieths of a point, is optional.
  virtual void writeRow(Position start, std::span<const StyledCell> cells, int64_t height) = 0;
  /// `pushed` says how many rows lie between the row given to `pushDownFrom` and the rows that were there.
  virtual void save(OutputFile &file, int64_t pushed) = 0;
};

/// An empty path starts a workbook with no sheet.
std::unique_ptr<Editor> editXls(const std::string &path);
std::unique_ptr<Editor> editXlsx(const std::string &path);

} // namespace ktrc::sheets
