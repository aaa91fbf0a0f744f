// A Java expression over the fields of a row, for the steps that take one.
#pragma once

#include "frontend/java/compiler.h"

namespace ktrc::frontend::janino {

/// Evaluates the scope's expression on `b.row`, giving a value of the result's type. A value of another class
/// is a failure.
Ref evaluateOnRow(StageBuilder &b, Program &program, Facts &facts, const Class &scope,
                  const FieldMeta &result);

} // namespace ktrc::frontend::janino
