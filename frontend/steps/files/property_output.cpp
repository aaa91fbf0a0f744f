// Properties output.
#include "frontend/lowering/step.h"
#include "frontend/lowering/values.h"

namespace ktrc::frontend {

static void lowerPropertyOutput(Step &step) {
  Setting file = step["file"];
  Attr settings = Attr::dict({{"comment", step["comment"].text()},
                              {"append", file["append"].flag()},
                              {"createFolder", file["create_parent_folder"].flag()},
                              {"addToResult", file["AddToResult"].flag()}});
  // Kettle never reads the setting for a partition's number.
  file.ignore({"name", "extention", "split", "haspartno", "add_date", "add_time"});
  step["fileNameField"].ignore();
  std::vector<Setting> operands = {step["keyfield"], step["valuefield"]};
  if (step["fileNameInField"].flag()) {
    operands.push_back(step["fileNameField"]);
  } else {
    std::string extension = file["extention"].text(),
                copy = file["split"].flag() ? "_" + std::to_string(step.copy()) : "";
    settings.set("file", file["name"].text())
        .set("timeMask", std::string(file["add_date"].flag() ? "_yyyyMMdd" : "") +
                             (file["add_time"].flag() ? "_HHmmss" : ""))
        .set("suffix", copy + (extension.empty() ? "" : "." + extension));
  }

  Rows rows = step.map(step.input(), [&](StageBuilder &b) {
    b.guard("PROPSOUTPUTO001", [&] {
      std::vector<Field> texts;
      for (const Setting &name : operands)
        texts.push_back({step.newField("", Type::String), valueAs(b, b.field(name), Type::String)});
      b.row.fields.insert(b.row.fields.begin(), texts.begin(), texts.end());
      b.emitRow();
    });
  });
  step.output(step.addOperator("properties.write", settings, {{rows, operands.size()}}, {{{}, {0}}}).front());
}
KTRC_STEP(PropertyOutput, lowerPropertyOutput);

} // namespace ktrc::frontend
