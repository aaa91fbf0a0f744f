// Write to log: a block of lines for each row, which then passes on.
#include "frontend/steps/flow/final_input.h"
#include "frontend/steps/rows/row_state.h"
#include "runtime/base/log.h"

#include <algorithm>

namespace ktrc::frontend {

static LogLevel readLevel(const Setting &setting) {
  constexpr std::string_view codes[] = {"log_level_nothing", "log_level_error",    "log_level_minimal",
                                        "log_level_basic",   "log_level_detailed", "log_level_debug"};
  // Kettle takes any other text for the row level, which comes next.
  return static_cast<LogLevel>(std::ranges::find(codes, setting.textOr("log_level_basic")) - codes);
}

static ir::Ref describeRow(StageBuilder &b, ir::Ref number) {
  ir::Ref message = b.once([&] {
    ir::Ref text = b.expanded(b.step["logmessage"].text());
    return b.call("value.select", {b.call("string.is_empty", {text}), text,
                                   b.call("string.concat", {text, b.string("\n\n")})});
  });
  std::vector<ir::Ref> pieces = {b.string("\n------------> Linenr "), b.call("integer.java_text", {number}),
                                 b.string("------------------------------\n"), message};
  bool showsNames = b.step["displayHeader"].flag();
  for (const Field &field : listedFieldsOrAll(b).fields)
    pieces.insert(pieces.end(), {b.string(showsNames ? field.meta.name + " = " : ""), loggedText(b, field),
                                 b.string("\n")});
  pieces.push_back(b.string("\n===================="));
  return b.call("string.concat", pieces);
}

static void lowerWriteToLog(Step &step) {
  LogLevel level = readLevel(step["loglevel"]);
  // The limit is tested after a row is logged, so the first always is.
  int64_t limit = std::max<int64_t>(step["limitRowsNumber"].integer(5), 1);
  if (!step["limitRows"].flag())
    limit = INT64_MAX;

  step.output(step.map(finalInput(step), [&](StageBuilder &b) {
    ir::Ref levelValue = b.integer(static_cast<int64_t>(level));
    ir::Ref isShown = level == LogLevel::Nothing
                          ? b.boolean(false)
                          : b.once([&] { return b.call("log.shows", {b.currentStep(), levelValue}); });
    ir::Ref number = RowCount(b).next();
    b.when(b.call("boolean.and", {isShown, b.call("integer.less_or_equal", {number, b.integer(limit)})}),
           [&] { b.call("log.line", {b.currentStep(), levelValue, describeRow(b, number)}); });
  }));
}
KTRC_STEP(WriteToLog, lowerWriteToLog);

} // namespace ktrc::frontend
