// A Date travels as its instant, so a setter assigns the variable that it is called on. That is right only if
// nothing else holds the same Date.
#pragma once

#include "frontend/java/syntax.h"

namespace ktrc::frontend::janino {

bool callsSetter(const Node &code, std::string_view variable);
/// Whether the local variable holds only new Dates, and hands none on before a setter is called.
bool isOnlyHolder(const Node &declaration, const Node &methodBody);

} // namespace ktrc::frontend::janino
