// Set files in result.
#include "frontend/lowering/step.h"
#include "frontend/lowering/values.h"

namespace ktrc::frontend {

static void lowerFilesToResult(Step &step) {
  constexpr std::string_view types[] = {"GENERAL", "LOG", "ERRORLINE", "ERROR", "WARNING"};
  std::string_view type = types[step["file_type"].choice(types)];
  step.transform([&](StageBuilder &b) {
    ir::Ref path = b.call("file.local_path", {valueAs(b, b.field(step["filename_field"]), Type::String)});
    b.call("result.add_file", {b.currentStep(), path, b.string(type)});
  });
}
KTRC_STEP(FilesToResult, lowerFilesToResult);

} // namespace ktrc::frontend
