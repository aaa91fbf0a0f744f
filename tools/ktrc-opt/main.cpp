// ktrc-opt [--pass=NAME]... FILE: reads IR text, runs passes, verifies after each, and prints the result.
#include "ir/parser.h"
#include "ir/passes/passes.h"
#include "ir/printer.h"
#include "ir/verifier.h"
#include "runtime/base/error.h"
#include "runtime/io/input_file.h"

#include <algorithm>

using namespace ktrc;

static const ir::Pass &passNamed(std::string_view name) {
  std::string known;
  for (const ir::Pass &pass : ir::allPasses()) {
    if (pass.name == name)
      return pass;
    known += fmt::format(" {}", pass.name);
  }
  fail("there is no pass `{}`; there are:{}", name, known);
}

static void run(std::span<char *> arguments) {
  constexpr std::string_view passOption = "--pass=";
  std::vector<const ir::Pass *> passes;
  std::string path;
  for (std::string_view argument : arguments) {
    if (argument.starts_with(passOption))
      passes.push_back(&passNamed(argument.substr(passOption.size())));
    else if (path.empty() && !argument.starts_with("--"))
      path = argument == "-" ? "/dev/stdin" : argument;
    else
      fail("unexpected argument `{}`", argument);
  }
  if (path.empty())
    fail("usage: ktrc-opt [--pass=NAME]... FILE");

  ir::Module module = ir::parse(readFile(path));
  ir::verify(module);
  for (const ir::Pass *pass : passes) {
    for (ir::Document &document : module.documents)
      pass->run(document.transformation);
    ir::verify(module);
  }
  fmt::print("{}", ir::print(module));
}

int main(int argumentCount, char **arguments) {
  try {
    run({arguments + 1, arguments + argumentCount});
    return 0;
  } catch (const Error &error) {
    fmt::print(stderr, "ktrc-opt: error: {}\n", error.message);
    return 1;
  }
}
