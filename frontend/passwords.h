// Moves literal passwords out of what the compiler reads. See runtime/secrets/secrets.h.
#pragma once

#include "frontend/source/setting.h"
#include "runtime/base/attr.h"
#include "runtime/secrets/secrets.h"

namespace ktrc::frontend {

/// The document's text, with a reference in the place of each. Nothing if it has none.
std::optional<std::string> withoutPasswords(const Setting &root, Secrets &secrets);
/// The same for the definition of a connection.
Attr withoutPasswords(const Attr &definition, Secrets &secrets, const std::string &owner = {});

} // namespace ktrc::frontend
