// Serialize to file, and De-serialize from file. Only the file knows its fields, so reading is late-bound.
#include "frontend/lowering/step.h"
#include "frontend/lowering/values.h"
#include "runtime/cube/cube.h"
#include "runtime/io/path.h"

#include <algorithm>

namespace ktrc::frontend {

static Attr describe(const FieldMeta &meta) {
  Type type = meta.type == Type::Void ? Type::String : meta.type;
  // A field that still has its default mask must not come back zero-filled.
  bool dropsLength = meta.mask.empty() && meta.defaultMaskOf != Type::Void;
  return Attr::dict({{"type", std::ranges::find(cube::storedTypes, type) - cube::storedTypes},
                     {"name", meta.name},
                     {"length", dropsLength ? -1 : meta.length},
                     {"precision", meta.precision},
                     {"origin", meta.origin},
                     {"mask", meta.mask},
                     {"decimal", meta.decimalSymbol.value_or("")},
                     {"grouping", meta.groupingSymbol.value_or("")},
                     {"currency", meta.currencySymbol.value_or("")},
                     {"trim", static_cast<int>(meta.trim)},
                     {"anyCase", meta.caseInsensitive},
                     {"collator", "en-US"},
                     {"collatorOff", true},
                     {"padded", meta.outputPadding},
                     {"lenientDate", meta.lenientDate},
                     {"locale", meta.locale},
                     {"zone", meta.timeZone},
                     {"lenientNumber", meta.lenientNumber}});
}

static FieldMeta readField(const Attr &field) {
  FieldMeta meta{.name = field["name"].text(),
                 .type = cube::storedTypes[field["type"].integer()],
                 .length = static_cast<int>(field["length"].integer()),
                 .precision = static_cast<int>(field["precision"].integer()),
                 .mask = field["mask"].text(),
                 .decimalSymbol = field["decimal"].text(),
                 .groupingSymbol = field["grouping"].text(),
                 .currencySymbol = field["currency"].text(),
                 .trim = static_cast<Trim>(field["trim"].integer() & 3),
                 .outputPadding = field["padded"].flag(),
                 .lenientDate = field["lenientDate"].flag(),
                 .lenientNumber = field["lenientNumber"].flag(),
                 .caseInsensitive = field["anyCase"].flag(),
                 .locale = field["locale"].text(),
                 .timeZone = field["zone"].text(),
                 .origin = field["origin"].text()};
  if (field["source"].isSet()) {
    FieldMeta source = readField(field["source"]);
    source.type = meta.type;
    meta.lazySource = std::make_shared<FieldMeta>(std::move(source));
  }
  return meta;
}

static void lowerCubeOutput(Step &step) {
  Rows rows = step.map(step.input(), [](StageBuilder &b) {
    for (Field &field : b.row.fields)
      field = materialize(b, field);
  });
  Attr fields = Attr::list();
  for (const FieldMeta &meta : rows.layout)
    fields.add(describe(meta));
  Setting file = step["file"];
  step.addOperator("cube.write",
                   Attr::dict({{"file", file["name"].text()},
                               {"fields", fields},
                               {"addsToResult", file["add_to_result_filenames"].flag()},
                               {"waitsForRow", file["do_not_open_newfile_init"].flag()}}),
                   {{rows}}, {});
  step.output(rows);
}
KTRC_STEP(CubeOutput, lowerCubeOutput);

static void lowerCubeInput(Step &step) {
  std::string name = step["file"]["name"].text();
  Attr settings = Attr::dict(
      {{"file", name}, {"limit", step["limit"].text()}, {"addsToResult", step["addfilenameresult"].flag()}});
  std::optional<std::string> answer = step.ask(
      step["file"]["name"], "the fields in its file", [name](const Scope &, const Variables &variables) {
        return cube::readFields(localPath(variables.expand(name))).print();
      });
  Attr fields = Attr::parse(answer.value_or("[]"));
  Layout layout;
  for (const Attr &field : fields.items())
    layout.push_back(readField(field));
  step.output(step.source("cube.read", settings.set("fields", fields), layout));
}
KTRC_STEP(CubeInput, lowerCubeInput);

} // namespace ktrc::frontend
