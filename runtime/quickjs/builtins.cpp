// How a stage uses the engine:
//
//   engine.load(step, settings, code...)     in the setup
//   engine.run(script, fields...)            gives an Outcome, and fails only if no engine can be started
//   engine.row_count(outcome, rejected)      engine.cell(outcome, rejected, row, column)
//   engine.raise(outcome)                    fails if the script did
#include "runtime/base/builtin.h"
#include "runtime/quickjs/script_runner.h"

#include <map>
#include <mutex>
#include <thread>

namespace ktrc::quickjs {
namespace {

/// A script that keeps nothing between rows has an engine for each thread; any other has just one.
class LoadedScript {
public:
  LoadedScript(StepRun &step, Attr settings, std::vector<Str> code)
      : step(step), settings(std::move(settings)), code(std::move(code)) {}

  ScriptRunner &onlyRunner(Context &batch) {
    if (!only)
      only = std::make_unique<ScriptRunner>(batch, step, settings, code);
    return *only;
  }

  ScriptRunner &runnerOfThread(Context &batch) {
    thread_local std::array<std::pair<uint64_t, ScriptRunner *>, 32> recent;
    auto &[owner, runner] = recent[serial % recent.size()];
    if (owner != serial) [[unlikely]] {
      std::unique_ptr<ScriptRunner> &slot = slotOfThread();
      if (!slot)
        slot = std::make_unique<ScriptRunner>(batch, step, settings, code);
      owner = serial;
      runner = slot.get();
    }
    return *runner;
  }

private:
  std::unique_ptr<ScriptRunner> &slotOfThread() {
    std::lock_guard lock(mutex);
    return byThread[std::this_thread::get_id()];
  }

  static inline std::atomic<uint64_t> scriptsLoaded;
  const uint64_t serial = ++scriptsLoaded;
  StepRun &step;
  Attr settings;
  std::vector<Str> code;
  std::unique_ptr<ScriptRunner> only;
  std::mutex mutex;
  std::map<std::thread::id, std::unique_ptr<ScriptRunner>> byThread;
};

LoadedScript &load(Context &context, StepRun &step, Attr settings, std::span<const Value> pieces) {
  std::vector<Str> code;
  for (const Value &piece : pieces)
    code.push_back(piece.text());
  return context.arena.make<LoadedScript>(step, std::move(settings), std::move(code));
}

const Outcome &run(Context &context, LoadedScript &script, std::span<const Value> fields) {
  return script.runnerOfThread(context).runRow(context, fields);
}
const Outcome &runInOrder(Context &context, LoadedScript &script, std::span<const Value> fields) {
  return script.onlyRunner(context).runRow(context, fields);
}
const Outcome &finish(Context &context, LoadedScript &script) {
  return script.onlyRunner(context).finish(context);
}

int64_t rowCount(const Outcome &outcome, bool rejected) noexcept {
  return static_cast<int64_t>((rejected ? outcome.rejected : outcome.passed).count);
}
Value cell(const Outcome &outcome, bool rejected, int64_t row, int64_t column) noexcept {
  const MadeRows &rows = rejected ? outcome.rejected : outcome.passed;
  return rows.cells[row * rows.width + column];
}
void raise(const Outcome &outcome) {
  if (outcome.error)
    throw Error(*outcome.error);
}

} // namespace

KTRC_BUILTIN(engine_load, load, Reads);
KTRC_BUILTIN(engine_run, run, Mutates);
KTRC_BUILTIN(engine_run_in_order, runInOrder, Outside);
KTRC_BUILTIN(engine_finish, finish, Outside);
KTRC_BUILTIN(engine_row_count, rowCount, Reads);
KTRC_BUILTIN(engine_cell, cell, Reads);
KTRC_BUILTIN(engine_raise, raise, Mutates);

} // namespace ktrc::quickjs
