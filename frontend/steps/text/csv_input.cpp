// CSV file input.
#include "frontend/lowering/values.h"
#include "frontend/steps/text/record_fields.h"

namespace ktrc::frontend {

static void lowerCsvInput(Step &step) {
  RecordFields record(step);
  record.enclosure = step["enclosure"].text();
  record.collectsFaults = step.hasErrorHop();
  if (step["lazy_conversion"].flag())
    record.makeLazy();
  bool isParallel = step["parallel"].flag();
  Attr settings = Attr::dict({{"separator", step["separator"].text()},
                              {"line_ends", "paired"},
                              {"bare_line_breaks", step["newline_possible"].flag(!isParallel)},
                              {"header", step["header"].flag() ? 1 : 0},
                              {"refuses_title", true},
                              {"parallel", isParallel},
                              {"add_to_result", step["add_filename_result"].flag()}});
  if (settings["separator"].text().empty())
    step["separator"].error("missing-setting", "has no delimiter");
  // Every kind of line end is understood, whatever the format says.
  step.settings().ignore({"buffer_size", "format"});

  Setting nameField = step["filename_field"];
  std::string file = step["filename"].text();
  std::vector<OperatorInput> names;
  if (step.hasInput()) {
    names.push_back({step.map(step.input(), [&](StageBuilder &b) {
      b.row = {{{step.newField("file", Type::String), valueAs(b, b.field(nameField), Type::String)}}};
    })});
  } else {
    settings.set("file", file);
  }

  Layout extras;
  if (std::string name = nameField.text(); step["include_filename"].flag() && !name.empty()) {
    extras.push_back(step.newField(name, Type::String));
    settings.set("facts", Attr::list({"name"}));
  }
  if (std::string name = step["rownum_field"].text(); !name.empty()) {
    extras.push_back(step.newField(name, Type::Integer));
    extras.back().length = 10;
    settings.set("row_number", "file");
  }

  step.output(step.map(record.addReader(settings, names, extras)[0], [&](StageBuilder &b) {
    ReadRow read = record.read(b);
    b.row = read.row;
    for (const Field &extra : std::span(b.input.fields).subspan(1))
      b.row.add(extra.meta, extra.value);
    if (!record.collectsFaults)
      return;
    auto reject = [&] {
      b.reject(b.row, {.count = b.call("faults.count", {read.faults}),
                       .description = b.call("faults.messages", {read.faults, b.string(", ")}),
                       .fields = b.call("faults.labels", {read.faults, b.string(", ")}),
                       .code = b.string("CSVINPUT001")});
    };
    b.when(b.call("value.is_null", {read.faults}), [&] { b.emitRow(); }, reject);
  }));
}
KTRC_STEP(CsvInput, lowerCsvInput);

} // namespace ktrc::frontend
