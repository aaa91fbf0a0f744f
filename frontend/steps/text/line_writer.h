// Turns a row into a delimited line, for Text file output and Concat fields, which share these settings.
#pragma once

#include "frontend/lowering/step.h"

namespace ktrc::frontend {

class LineWriter {
public:
  /// A line for a file also encloses what would break it, and keeps Binary values apart from its text.
  LineWriter(Step &step, const Layout &input, bool isForFile);

  struct Column {
    size_t index;
    std::string name;
    /// The text for null, if any.
    std::string ifNull;
  };

  /// Gives the fields the masks, lengths and so on that the step declares.
  void applyDeclarations(Row &row) const;
  /// Returns the pieces of the line: Strings and Binaries in turn, and last the Builder of its end.
  std::vector<ir::Ref> write(StageBuilder &b, const Row &row) const;
  ir::Ref start(StageBuilder &b) const;
  /// The LineStyle.
  ir::Ref style(StageBuilder &b) const;
  /// What a LineStyle makes the header from.
  Attr headerColumns() const;

  std::vector<Column> columns;
  std::string separator;
  std::string enclosure;
  bool isForced;
  bool isFastDump;
  /// The settings of the LineStyle.
  Attr rules;

private:
  ir::Ref appendString(StageBuilder &b, ir::Ref line, ir::Ref text, ir::Ref lineStyle) const;
  ir::Ref appendOther(StageBuilder &b, ir::Ref line, const Field &field, ir::Ref ifNull,
                      ir::Ref lineStyle) const;

  /// The input, as the step declares it.
  Layout layout;
  bool isForFile;
};

/// Appends a separator, an enclosure or a line end.
ir::Ref appendMark(StageBuilder &b, ir::Ref line, ir::Ref mark);
/// Java's own text of a value, or the input's if it was read lazily.
ir::Ref dumpedText(StageBuilder &b, const Field &field);

} // namespace ktrc::frontend
