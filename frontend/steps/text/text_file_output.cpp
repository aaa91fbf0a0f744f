// Text file output. A stage builds each line, in parallel, and the operator `text.write` stores them in
// order.
#include "frontend/lowering/encodings.h"
#include "frontend/lowering/values.h"
#include "frontend/steps/text/field_formats.h"
#include "frontend/steps/text/line_writer.h"
#include "runtime/base/ascii.h"

namespace ktrc::frontend {

static std::string readLineEnd(const Setting &format) {
  std::string name = asciiLower(format.text());
  return name == "dos" ? "\r\n" : name == "cr" ? "\r" : name == "none" ? "" : "\n";
}

static Attr readDestination(Step &step) {
  Setting file = step["file"];
  if (file["is_command"].flag())
    file["is_command"].unsupported("a command as its output");
  bool nameIsInRow = step["fileNameInField"].flag();
  std::string suffix = file["split"].flag() ? "_" + std::to_string(step.copy()) : "";
  // Without partitions, Kettle's partition number is Java's null.
  if (file["haspartno"].flag())
    suffix += "_" + (step.partition().empty() ? "null" : step.partition());
  Attr settings = Attr::dict({{"name", file["name"].text()},
                              {"name_in_row", nameIsInRow},
                              {"time_mask", readTimeMask(file)},
                              {"name_suffix", suffix},
                              {"extension", file["extention"].text()},
                              {"compression", readCompression(step["compression"], file["zipped"])},
                              {"append", file["append"].flag()},
                              {"wait_for_row", file["do_not_open_new_file_init"].flag()},
                              {"create_folder", step["create_parent_folder"].flag(true)},
                              {"add_to_result", file["add_to_result_filenames"].flag(true)},
                              {"split_every", file["splitevery"].text()},
                              {"header", step["header"].flag()},
                              {"footer", step["footer"].flag()}});
  // Outside a server, the servlet's output is the standard output, and has no header.
  if (file["servlet_output"].flag())
    return Attr::dict({{"standard_output", true}});
  if (!nameIsInRow && settings["name"].text().empty())
    file["name"].error("missing-setting", "names no file");
  return settings;
}

static void lowerTextFileOutput(Step &step) {
  Rows input = step.input();
  LineWriter writer(step, input.layout, true);
  std::string lineEnd = readLineEnd(step["format"]);
  Attr settings = readDestination(step);
  settings.set("encoding", readEncoding(step.project(), step["encoding"]))
      .set("separator", writer.separator)
      .set("enclosure", writer.enclosure)
      .set("style", writer.rules)
      .set("columns", writer.headerColumns())
      .set("line_end", lineEnd)
      .set("ending", step["endedLine"].text());
  step["fileNameField"].ignore();

  Rows lines;
  Rows passedOn = step.map(input, [&](StageBuilder &b) {
    Row line;
    if (settings["name_in_row"].flag())
      line.add(step.newField("file", Type::String), valueAs(b, b.field(step["fileNameField"]), Type::String));
    std::vector<ir::Ref> pieces = writer.write(b, b.row);
    pieces.back() = b.call("line.finish", {appendMark(b, pieces.back(), b.string(lineEnd))});
    for (ir::Ref piece : pieces)
      line.add(step.newField("line", b.typeOf(piece)), piece);
    b.emitTo(lines, line);
    writer.applyDeclarations(b.row);
    b.emitRow();
  });
  step.addOperator("text.write", settings, {{lines}}, {});
  step.output(passedOn);
}
KTRC_STEP(TextFileOutput, lowerTextFileOutput);
KTRC_STEP(TextFileOutputLegacy, lowerTextFileOutput);

} // namespace ktrc::frontend
