// Abort: passes rows on, and stops the run after the first one past its threshold.
#include "frontend/steps/flow/final_input.h"
#include "frontend/steps/rows/row_state.h"
#include "runtime/base/error.h"
#include "runtime/base/log.h"

namespace ktrc::frontend {
namespace {

struct AbortOption {
  Severity severity;
  std::string label;
};

} // namespace

static AbortOption readOption(const Step &step) {
  const AbortOption options[] = {{Severity::Stop, "Abort the running transformation"},
                                 {Severity::StopWithError, "Abort and log as an error"},
                                 {Severity::SafeStop, "Stop input processing"}};
  size_t ofOlderFiles = step["abort_with_error"].flag(true) ? 1 : 0;
  return options[step["abort_option"].choice({"ABORT", "ABORT_WITH_ERROR", "SAFE_STOP"}, ofOlderFiles)];
}

/// Logs the pieces, and then the row as `[a], [b]`.
static void logRow(StageBuilder &b, LogLevel level, std::vector<ir::Ref> pieces) {
  for (const Field &field : b.input.fields) {
    bool isFirst = &field == &b.input.fields.front();
    pieces.insert(pieces.end(), {b.string(isFirst ? "[" : ", ["), loggedText(b, field), b.string("]")});
  }
  b.call("log.line",
         {b.currentStep(), b.integer(static_cast<int64_t>(level)), b.call("string.concat", pieces)});
}

static void lowerAbort(Step &step) {
  AbortOption option = readOption(step);
  LogLevel rowLevel = step["always_log_rows"].flag() ? LogLevel::Minimal : LogLevel::Rowlevel;
  step.output(step.map(finalInput(step), [&](StageBuilder &b) {
    ir::Ref number = RowCount(b).next();
    auto numberText = [&] { return b.call("integer.java_text", {number}); };
    auto abort = [&] {
      logRow(b, LogLevel::Error,
             {b.string("Row nr "), numberText(), b.string(" causing abort \"" + option.label + "\": ")});
      ir::Ref message = b.expanded(step["message"].text());
      ir::Ref standard = b.call("string.concat",
                                {b.string("Aborting after having seen "), numberText(), b.string(" rows.")});
      b.call("run.stop", {b.integer(static_cast<int64_t>(option.severity)),
                          b.call("value.select", {b.call("string.is_empty", {message}), standard, message})});
    };
    auto pass = [&] {
      ir::Ref isShown = b.once(
          [&] { return b.call("log.shows", {b.currentStep(), b.integer(static_cast<int64_t>(rowLevel))}); });
      b.when(isShown,
             [&] { logRow(b, rowLevel, {b.string("Seen row nr "), numberText(), b.string(" : ")}); });
    };
    b.emitRow();
    b.when(b.call("integer.less", {integerSetting(b, step["row_threshold"], 0), number}), abort, pass);
  }));
}
KTRC_STEP(Abort, lowerAbort);

} // namespace ktrc::frontend
