// SQL scripts, for the steps and entries that run them.
#pragma once

#include "runtime/database/connection.h"

namespace ktrc::db {

/// Takes a file's name as Kettle spells it.
std::string readScript(std::string_view name);

/// Runs the `sql` of a step that runs it once, ahead of its transformation, whose queries may need what it
/// makes. Gives the list of the updated, inserted, deleted and read rows, or else the text of the error.
Attr runScriptEarly(const Attr &settings, const Variables &variables);

} // namespace ktrc::db
