// Data grid. The cells stay data, as text, and one stage converts them, so a large grid adds no code.
#include "frontend/lowering/values.h"
#include "frontend/steps/sources/declared_fields.h"

namespace ktrc::frontend {

static Attr readCells(const Setting &data, size_t width) {
  Attr rows = Attr::list();
  for (const Setting &line : data.all("line")) {
    std::vector<Attr> cells;
    for (const Setting &item : line.all("item"))
      cells.emplace_back(item.text());
    cells.resize(width, "");
    rows.add(Attr::list(std::move(cells)));
  }
  return rows;
}

static void lowerDataGrid(Step &step) {
  std::vector<Setting> fields = namedFields(step);
  Layout texts;
  for (const Setting &field : fields)
    texts.push_back(step.newField(field["name"].text(), Type::String));
  Rows cells =
      step.source("rows.list", Attr::dict({{"rows", readCells(step["data"], fields.size())}}), texts);

  step.output(step.map(cells, [&](StageBuilder &b) {
    b.row = {};
    for (size_t i = 0; i < fields.size(); ++i) {
      FieldMeta meta = readDeclaredField(step, fields[i]);
      std::string nullIf = fields[i]["field_null_if"].text();
      ir::Ref none = b.null(Type::String);
      b.row.add(meta, fields[i]["set_empty_string"].flag()
                          ? emptyValue(b, meta.type)
                          : parseText(b, b.input.fields[i].value, meta,
                                      nullIf.empty() ? none : b.string(nullIf), none));
    }
  }));
}
KTRC_STEP(DataGrid, lowerDataGrid);

} // namespace ktrc::frontend
