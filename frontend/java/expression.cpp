#include "frontend/java/expression.h"

#include "frontend/lowering/values.h"

#include <fmt/core.h>

namespace ktrc::frontend::janino {

Ref evaluateOnRow(StageBuilder &b, Program &program, Facts &facts, const Class &scope,
                  const FieldMeta &result) {
  const Source &source = *scope.source;
  Compiler compiler(b, program, facts);
  compiler.position = {&source, 0};
  std::vector<std::pair<std::string, Operand>> variables;
  for (size_t i = 0; const Field &field : b.row.fields) {
    bool isFromInput = i < b.input.fields.size() && b.input.fields[i].value == field.value;
    ++i;
    if (!source.mentions(field.meta.name, 0, source.text.size()))
      continue;
    Ref value = materialize(b, field).value;
    if (field.meta.type == Type::String && isFromInput)
      compiler.fieldTexts.insert(value);
    if (field.meta.type == Type::Binary && facts.has(Trait::StoresIntoBytes))
      value = b.call("java.bytes_copy", {value});
    variables.emplace_back(field.meta.name, Operand{&java::fieldType(field.meta.type), value});
  }

  Ref value = b.variable(b.null(result.storedType()));
  b.attempt(
      [&] { b.set(value, compiler.fieldValue(compiler.evaluateSource(scope, variables), result, true)); },
      [&](Ref error) {
        Ref place = b.string(fmt::format("the expression of `{}`", result.name));
        b.call("run.fail", {b.call("java.describe_failure", {error, place})});
      });
  return b.get(value);
}

} // namespace ktrc::frontend::janino
