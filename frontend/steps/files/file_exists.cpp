// File exists.
#include "frontend/lowering/step.h"
#include "frontend/lowering/values.h"

namespace ktrc::frontend {

static void lowerFileExists(Step &step) {
  std::string resultName = step.resolved(step["resultfieldname"]);
  std::string typeName = step["includefiletype"].flag() ? step.resolved(step["filetypefieldname"]) : "";
  step["filetypefieldname"].ignore();
  step.transform("FileExistsO01", [&](StageBuilder &b) {
    ir::Ref name = valueAs(b, b.field(step["filenamefield"]), Type::String), none = b.null(Type::String);
    ir::Ref path = b.choose(
        b.call("value.or_else", {b.call("string.is_empty", {name}), b.boolean(true)}), [&] { return none; },
        [&] { return b.call("file.local_path", {name}); });
    ir::Ref exists = b.call("value.or_else", {b.call("file.exists", {path}), b.boolean(false)});
    auto kind = [&] { return b.call("file.kind", {b.call("value.select", {exists, path, none})}); };
    if (step["addresultfilenames"].flag())
      b.when(b.call("string.equal", {kind(), b.string("file")}),
             [&] { b.call("result.add_file", {b.currentStep(), path, b.string("GENERAL")}); });
    if (!resultName.empty())
      b.row.add(step.newField(resultName, Type::Boolean), exists);
    if (!typeName.empty())
      b.row.add(step.newField(typeName, Type::String), kind());
  });
}
KTRC_STEP(FileExists, lowerFileExists);

} // namespace ktrc::frontend
