#include "codegen/interpreter/interpreter.h"
#include "ir/parser.h"
#include "runtime/launch/launch.h"

int ktrc_interpreted_main(int argumentCount, const char *const *arguments, const char *text) {
  ktrc::Program program = ktrc::codegen::interpret(ktrc::ir::parse(text));
  return ktrc::launch(program, {arguments, static_cast<size_t>(argumentCount)});
}
