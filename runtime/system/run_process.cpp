// Built-ins that run a program for a row.
#include "runtime/base/builtin.h"
#include "runtime/base/error.h"
#include "runtime/base/split.h"
#include "runtime/encoding/encoding.h"
#include "runtime/engine/step_run.h"
#include "runtime/io/process.h"

namespace ktrc {
namespace {

struct ProcessOutcome {
  std::optional<Str> output;
  Str errors;
  int64_t status = 1;
};

ProcessOutcome &run(Context &context, const StepRun &step, Str delimiter, bool mustSucceed,
                    bool splitsAtBlanks, std::span<const Value> words) {
  Command command;
  if (splitsAtBlanks)
    for (std::string_view word : splitAtAny(words[0].text(), " \t\n\r\f"))
      command.words.emplace_back(word);
  else
    for (const Value &word : words)
      command.words.emplace_back(word.text());
  if (command.words.empty() || command.words[0].empty())
    fail("the command is empty");

  auto &outcome = context.arena.make<ProcessOutcome>();
  std::array<std::string, 2> texts;
  Encoding encoding = Encoding::named("");
  try {
    outcome.status = runCommand(
        command,
        [&](bool isStderr, std::string_view line) {
          texts[isStderr].append(texts[isStderr].empty() ? "" : delimiter);
          texts[isStderr] += encoding.decode(context.arena, context.arena.copy(line));
        },
        [&] { return step.scope->isStopped(); });
    outcome.output = context.arena.copy(texts[0]);
  } catch (const Error &error) {
    // A program that cannot start counts as one that failed.
    texts[1] = error.message;
  }
  if (step.scope->isStopped())
    throw Error("stopped", Severity::Fatal);
  if (mustSucceed && outcome.status != 0)
    fail("'{}' ended with {}: {}", command.words[0], outcome.status, texts[!texts[1].empty()]);
  outcome.errors = context.arena.copy(texts[1]);
  return outcome;
}

std::optional<Str> outputOf(const ProcessOutcome &outcome) noexcept { return outcome.output; }
Str errorsOf(const ProcessOutcome &outcome) noexcept { return outcome.errors; }
int64_t statusOf(const ProcessOutcome &outcome) noexcept { return outcome.status; }

} // namespace

KTRC_BUILTIN(process_run, run, Outside);
KTRC_BUILTIN(process_output, outputOf, Reads);
KTRC_BUILTIN(process_errors, errorsOf, Reads);
KTRC_BUILTIN(process_status, statusOf, Reads);

} // namespace ktrc
