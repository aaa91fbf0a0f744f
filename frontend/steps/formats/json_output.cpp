// JSON output.
#include "frontend/lowering/encodings.h"
#include "frontend/lowering/value_text.h"
#include "frontend/steps/formats/shared_steps.h"

namespace ktrc::frontend {

using ir::Ref;

/// The row's text. With `asBlock`, it is a whole block of that one row.
static Ref rowText(StageBuilder &b, bool asBlock) {
  Attr fields = Attr::list();
  std::vector<Ref> arguments = {Ref::None};
  for (const Setting &declared : b.step["fields"].all("field")) {
    Field field = b.field(declared["name"]);
    bool isQuoted = !isNumeric(field.meta.type) && field.meta.type != Type::Boolean;
    fields.add(Attr::dict({{"name", declared["element"].textOr("null")}, {"quoted", isQuoted}}));
    arguments.push_back(isQuoted ? valueAs(b, field, Type::String) : javaText(b, field));
  }
  Attr style = Attr::dict({{"fields", fields}, {"objectPerField", b.step["compatibility_mode"].flag()}});
  if (asBlock)
    style.set("block", b.step["jsonBloc"].text());
  arguments[0] = b.once([&] { return b.call("json.row_style", {b.currentStep(), b.settings(style)}); });
  return b.call("json.write_row", arguments);
}

static Attr readJsonFiles(Step &step) {
  Setting file = step["file"];
  std::string blockSize = step["nrRowsInBloc"].text();
  return readRecordFiles(step)
      .set("block", step["jsonBloc"].text())
      .set("split_every", blockSize)
      .set("numbered", blockSize != "0" && !blockSize.starts_with('-'))
      .set("encoding", readEncoding(step.project(), step["encoding"]))
      .set("append", file["append"].flag())
      .set("create_folder", file["create_parent_folder"].flag())
      .set("wait_for_row", file["DoNotOpenNewFileInit"].flag())
      .set("add_to_result", step["AddToResult"].flag());
}

static void lowerJsonOutput(Step &step) {
  enum { ToField, ToFile };
  size_t operation = step["operation_type"].choice({"outputvalue", "writetofile", "both"});
  FieldMeta result = step.newField(step.resolved(step["outputValue"]), Type::String);
  if (operation != ToFile && result.name.empty())
    step["outputValue"].error("missing-setting", "names no output field");
  // Blocks of one row need no operator, and so are made in parallel.
  const bool isGathered = operation != ToFile && step["nrRowsInBloc"].text() != "1";

  Rows records;
  Rows rows = step.map(step.input(), [&](StageBuilder &b) {
    Ref text = operation != ToField || isGathered ? rowText(b, false) : Ref::None;
    if (operation != ToField)
      b.emitTo(records, {{{result, text}}});
    if (isGathered)
      b.row.fields.insert(b.row.fields.begin(), {result, text});
    else if (operation != ToFile)
      b.row.add(result, rowText(b, true));
    if (!isGathered)
      b.count(Counter::Output);
    b.emitRow();
  });
  if (operation == ToField)
    step.settings().ignore({"file", "encoding", "AddToResult"});
  else
    step.addOperator("json.write", readJsonFiles(step), {{records}}, {});
  if (!isGathered)
    return step.output(rows);

  Attr settings =
      Attr::dict({{"block", step["jsonBloc"].text()}, {"split_every", step["nrRowsInBloc"].text()}});
  Rows blocks = step.addOperator("json.gather", settings, {{rows, 1}}, {{{result}, {0}}}).front();
  step.output(step.map(withResultsLast(step, blocks, 1), [](StageBuilder &b) { b.count(Counter::Output); }));
}
KTRC_STEP(JsonOutput, lowerJsonOutput);

} // namespace ktrc::frontend
