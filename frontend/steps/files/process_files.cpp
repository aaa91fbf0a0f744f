// Process files: copies, moves or deletes the file that each row names.
#include "frontend/lowering/step.h"
#include "frontend/lowering/values.h"

namespace ktrc::frontend {

static void lowerProcessFiles(Step &step) {
  enum Operation : uint8_t { Copy, Move, Delete };
  size_t operation = step["operation_type"].choice({"copy", "move", "delete"});
  bool overwrites = step["overwritetargetfile"].flag(), createsFolder = step["createparentfolder"].flag();
  bool addsToResult = step["addresultfilenames"].flag(), simulates = step["simulate"].flag();
  step["targetfilenamefield"].ignore();
  step.transform("ProcessFiles001", [&](StageBuilder &b) {
    auto pathIn = [&](std::string_view tag) {
      return b.call("file.local_path", {valueAs(b, b.field(step[tag]), Type::String)});
    };
    ir::Ref source = pathIn("sourcefilenamefield");
    b.call("file.check_source", {source});
    if (operation == Delete) {
      if (!simulates)
        b.call("file.delete", {source});
      return;
    }
    ir::Ref target = pathIn("targetfilenamefield");
    ir::Ref isFree = b.call("file.prepare_target", {target, b.boolean(createsFolder), b.boolean(simulates)});
    if (!simulates)
      b.when(overwrites ? b.boolean(true) : isFree,
             [&] { b.call(operation == Copy ? "file.copy" : "file.move", {source, target}); });
    // Kettle lists the target only while the source is still there, so never after a move.
    if (addsToResult)
      b.when(b.call("file.exists", {source}),
             [&] { b.call("result.add_file", {b.currentStep(), target, b.string("GENERAL")}); });
  });
}
KTRC_STEP(ProcessFiles, lowerProcessFiles);

} // namespace ktrc::frontend
