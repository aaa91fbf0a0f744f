#include "frontend/steps/sheets/sheet_writing.h"

#include "frontend/lowering/values.h"
#include "frontend/steps/text/field_formats.h"

namespace ktrc::frontend {

ir::Ref cellOf(StageBuilder &b, const Field &field, bool keepsBooleans) {
  Type type = field.meta.type;
  if (type == Type::Date)
    return b.call("cell.of_date",
                  {b.once([&] { return b.call("date.zone", {b.string("")}); }), valueAs(b, field, type)});
  if (type == Type::Integer || type == Type::Number || type == Type::BigNumber)
    return b.call("cell.of_number", {valueAs(b, field, Type::Number)});
  if (type == Type::Boolean && keepsBooleans)
    return b.call("cell.of_truth", {valueAs(b, field, type)});
  return b.call("cell.of_text", {valueAs(b, field, Type::String)});
}

static void readFile(const Setting &file, Attr &settings) {
  if (file["name"].text().empty())
    file["name"].error("missing-setting", "names no file");
  settings.set("name", file["name"].text())
      .set("extension", file["extention"].text())
      .set("timeMask", readTimeMask(file))
      .set("addsCopyNumber", file["split"].flag())
      .set("splitEvery", file["splitevery"].integer(0))
      .set("waitsForRow", file["do_not_open_newfile_init"].flag())
      .set("sizesColumns", file["autosizecolums"].flag());
  if (std::string password = file["password"].text(); file["protect_sheet"].flag())
    settings.set("password", password);
}

void writeSheet(Step &step, Attr settings, ColumnMaker makeColumn) {
  readFile(step["file"], settings);
  std::string model = step["template"]["filename"].text();
  std::vector<Setting> declared = step["fields"].all("field");
  Attr columns = Attr::list();
  Rows cells;
  step.transform([&](StageBuilder &b) {
    Row packed;
    auto add = [&](const Field &field, const Setting *setting) {
      SheetColumn column = makeColumn(b, field, setting);
      columns.add(std::move(column.settings));
      packed.fields.push_back({step.newField(field.meta.name, Type::Binary), column.cell});
    };
    for (const Setting &setting : declared) {
      setting["type"].ignore();
      add(b.field(setting["name"]), &setting);
    }
    for (const Field &field : declared.empty() ? b.row.fields : std::vector<Field>())
      add(field, nullptr);
    b.emitTo(cells, packed);
    b.emitRow();
  });
  settings.set("columns", columns)
      .set("declaresFields", !declared.empty())
      .set("template", step["template"]["enabled"].flag() ? model : "")
      .set("footer", step["footer"].flag())
      .set("addsToResult", step["add_to_result_filenames"].flag(true));
  step.addOperator("sheets.write", settings, {{cells}}, {});
}

} // namespace ktrc::frontend
