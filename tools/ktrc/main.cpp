// ktrc: Kettle files in, a native executable out.
#include "tools/ktrc/commands.h"

#include <fmt/core.h>

#include <exception>

int main(int argumentCount, char **arguments) {
  using namespace ktrc::tool;
  if (std::string_view word = argumentCount > 1 ? arguments[1] : ""; word == "pan" || word == "kitchen")
    return dropIn(word == "kitchen", {arguments + 2, arguments + argumentCount});
  Options options;
  if (std::optional<int> status = parseOptions(argumentCount, arguments, options))
    return *status;
  try {
    if (options.command == Command::Check)
      return check(options);
    if (options.command == Command::Graph)
      return graph(options);
    if (options.command == Command::Explain)
      return explain(options);
    return options.command == Command::Run ? run(options) : compile(options);
  } catch (const std::exception &error) {
    fmt::print(stderr, "ktrc: error: {}\n", error.what());
    return 1;
  }
}
