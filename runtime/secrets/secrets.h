// Passwords. The compiler takes them out of a document as it reads it, and leaves `${secret:NAME}` in their
// place, so no IR, executable or message can hold one. They are kept in the file EXECUTABLE.secrets.
#pragma once

#include "runtime/base/variables.h"

#include <map>

namespace ktrc {

/// By name, as they were written.
using Secrets = std::map<std::string, std::string>;

std::string secretReference(std::string_view name);
bool holdsSecret(std::string_view text);
/// Makes secrets known without a file, to a run within the compiler.
void addSecrets(const Secrets &secrets);
/// Writes those of them that the text refers to beside the executable, for their owner alone. Returns whether
/// there were any.
bool saveSecrets(std::string_view text, const std::string &executable);

/// The password that a setting stands for, through secrets, variables and Kettle's `Encrypted ` form. Throws
/// if a secret is missing.
std::string revealPassword(std::string_view setting, const Variables &variables);
/// Undoes Kettle's `Encrypted ` form. Other text stays as it is.
std::string decodePassword(std::string_view text);

} // namespace ktrc
