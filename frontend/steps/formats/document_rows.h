// What Get data from XML and JSON input share: their sources, limits and extra fields.
//
// Each first makes rows of raw cells, one for each field, from files or from a field. A second stage
// converts.
#pragma once

#include "frontend/steps/files/file_rows.h"

namespace ktrc::frontend {

struct DocumentFormat {
  /// The operator `NAME.read` reads files. For a field, `NAME.query` and `NAME.select` give a table.
  std::string name;
  Attr settings;
  /// Names the field that holds the document, or its file's name.
  Setting sourceField;
  std::string errorCode;
  /// Whether the error hop takes input rows, also of documents that cannot be read. If not, it takes output
  /// rows, with the fields that were converted before the one that failed.
  bool rejectsDocuments = false;
  bool removesSourceField = false;
  /// A built-in that is first given each document or its path, and whether it is a path. It may fail.
  std::string_view check;
};

struct ConvertedCell {
  Field field;
  /// Whether a field that repeats takes the previous value instead. None where fields cannot repeat.
  ir::Ref isMissing;
};

using CellConverter = FunctionRef<ConvertedCell(StageBuilder &b, const Setting &field, ir::Ref cell)>;

/// Lowers the step.
void readDocuments(Step &step, DocumentFormat format, CellConverter convertCell);

} // namespace ktrc::frontend
