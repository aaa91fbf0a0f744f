// Microsoft Excel writer: xls or xlsx, into new or existing workbooks.
#include "frontend/lowering/values.h"
#include "frontend/steps/sheets/sheet_writing.h"

namespace ktrc::frontend {

static SheetColumn makeColumn(StageBuilder &b, const Field &field, const Setting *declared) {
  if (!declared)
    return {Attr::dict({{"title", field.meta.name}}), cellOf(b, field, true)};
  const Setting &column = *declared;
  bool isFormula = column["formula"].flag();
  if (isFormula && sameName(b.step["file"]["extention"].text(), "xls"))
    column["formula"].unsupported("formulas in an xls file, as against xlsx");
  std::string format = column["format"].text();
  return {Attr::dict({{"title", column["title"].textOr(column["name"].text())},
                      {"titleStyle", column["titleStyleCell"].text()},
                      {"style", column["styleCell"].text()},
                      {"format", format.starts_with("Image") ? "" : format}}),
          isFormula ? b.call("cell.of_formula", {valueAs(b, field, Type::String)}) : cellOf(b, field, true)};
}

static void lowerExcelWriter(Step &step) {
  Setting file = step["file"], model = step["template"];
  // Rows are always streamed. Kettle saves the writing method twice, and never uses the protector's name.
  file.ignore({"stream_data", "protected_by"});
  step.settings().ignore({"rowWritingMethod"});
  bool replacesSheet = file["if_sheet_exists"].choice({"reuse", "new"}) == 1, header = step["header"].flag();
  std::string modelSheet = model["sheetname"].text();
  writeSheet(step,
             Attr::dict({{"sheet", file["sheetname"].text()},
                         {"reusesFile", file["if_file_exists"].choice({"reuse", "new"}) == 0},
                         {"replacesSheet", replacesSheet},
                         {"templateSheet", model["sheet_enabled"].flag() ? modelSheet : ""},
                         {"hidesTemplateSheet", model["hidden"].flag()},
                         {"activates", step["makeSheetActive"].flag()},
                         {"start", step["startingCell"].text()},
                         {"pushes", step["rowWritingMethod"].choice({"overwrite", "push"}) == 1},
                         {"appends", step["appendLines"].flag()},
                         {"offset", step["appendOffset"].integer(0)},
                         {"emptyRows", std::max<int64_t>(0, step["appendEmpty"].integer(0))},
                         {"header", header},
                         {"headerWhenContinuing", !step["appendOmitHeader"].flag() && header},
                         {"countsTitles", true},
                         {"recalculates", step["forceFormulaRecalculation"].flag()},
                         {"keepsStyles", step["leaveExistingStylesUnchanged"].flag()},
                         {"createsFolder", true}}),
             makeColumn);
}
KTRC_STEP(TypeExitExcelWriterStep, lowerExcelWriter);

} // namespace ktrc::frontend
