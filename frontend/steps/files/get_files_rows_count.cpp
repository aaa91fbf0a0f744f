// Get files rows count: one row for all of the step's files, or one for each input row.
#include "frontend/steps/files/file_rows.h"
#include "frontend/steps/rows/row_state.h"

namespace ktrc::frontend {

static void lowerGetFilesRowsCount(Step &step) {
  // Old files have CR and LF the wrong way round.
  constexpr std::string_view separators[] = {"\n", "\n", "\r", "\r", "\r\n", "\t"};
  size_t kind =
      step["rowseparator_format"].choice({"LINEFEED", "CR", "CARRIAGERETURN", "LF", "CRLF", "TAB", "CUSTOM"});
  step.settings().ignore({"filename_Field", "row_separator", "files_count_fieldname"});
  bool isPerRow = step["filefield"].flag();
  Rows files = isPerRow ? namedFiles(step, step["filename_Field"])
                        : listedFiles(step, Attr::dict({{"needsFile", true}, {"mayLackRequired", true}}));

  step.output(step.map(files, [&](StageBuilder &b) {
    FileDescriber file(b);
    if (step["isaddresult"].flag(true))
      file.addToResult();
    ir::Ref separator =
        kind < std::size(separators) ? b.string(separators[kind]) : b.expanded(step["row_separator"].text());
    ir::Ref rows = b.call("file.count_rows", {file.path, separator, b.boolean(step["smartCount"].flag())});
    b.count(Counter::Input);
    ir::Ref rowCount = b.state([&] { return b.integer(0); });
    RowCount fileCount(b);
    b.set(rowCount, isPerRow ? rows : b.call("integer.add", {b.get(rowCount), rows}));
    fileCount.next();

    auto emit = [&] {
      file.add(step["rows_count_fieldname"].textOr("rowscount"), b.get(rowCount), 10);
      if (step["files_count"].flag())
        file.add(step["files_count_fieldname"].text(), fileCount.get(), 10);
      b.emitRow();
    };
    if (isPerRow)
      emit();
    else
      b.atFinish(emit);
  }));
}
KTRC_STEP(GetFilesRowsCount, lowerGetFilesRowsCount);

} // namespace ktrc::frontend
