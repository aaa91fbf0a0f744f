// ktrc: Kettle files in, a native executable out.
#include "tools/ktrc/commands.h"

#include <fmt/core.h>

#include <exception>

int main(int argumentCount, char **arguments) {
  using namespace ktrc::tool;
  std::string_view word = argumentCount > 1 ? arguments[1] : "";
  if (word == "steps" && argumentCount == 2)
    return listSteps();
  if (word == "pan" || word == "kitchen")
    return dropIn(word == "kitchen", {arguments + 2, arguments + argumentCount});
  Options options;
  if (std::optional<int> status = parseOptions(argumentCount, arguments, options))
    return *status;
  try {
    // In the order of `Command`.
    constexpr int (*commands[])(const Options &) = {compile, run, explain, check, graph, preview, compare};
    return commands[static_cast<size_t>(options.command)](options);
  } catch (const std::exception &error) {
    fmt::print(stderr, "ktrc: error: {}\n", error.what());
    return 1;
  }
}
