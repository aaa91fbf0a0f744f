#include "runtime/launch/native_main.h"

#include "runtime/launch/launch.h"

namespace ktrc {
namespace {

class NativeCode final : public StageCode {
public:
  explicit NativeCode(const NativeStage &stage) : stage(stage) {}

  void setup(const StageFrame &frame) const override { call(stage.setup, frame); }
  void rows(const StageFrame &frame) const override { call(stage.rows, frame); }
  void finish(const StageFrame &frame) const override { call(stage.finish, frame); }

private:
  static void call(NativeStage::Function *function, const StageFrame &frame) {
    if (function)
      function(frame);
  }

  const NativeStage &stage;
};

} // namespace
} // namespace ktrc

int ktrc_native_main(int argumentCount, const char *const *arguments, const char *description,
                     const ktrc::NativeStage *const *stages) {
  using namespace ktrc;
  Program program(Attr::parse(description),
                  [&](size_t i) { return std::make_shared<NativeCode>(*stages[i]); });
  return launch(program, {arguments, static_cast<size_t>(argumentCount)});
}
