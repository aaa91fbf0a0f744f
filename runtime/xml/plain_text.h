// Prepares documents for libxml2, which so never meets an entity, a DTD or another encoding than UTF-8, and
// never opens a file or connection itself.
#pragma once

#include "runtime/base/value.h"

#include <string>

namespace ktrc::xml {

/// The same document with no declaration or DOCTYPE, and its elements on the same lines. `source` is the
/// document, or the name of its file. Throws if it is malformed.
std::string plainText(Str source, bool isFile, bool allowsDocumentType = true);
/// The URI of a file, against which libxml2 resolves the relative names within it.
std::string addressOf(Str fileName);

} // namespace ktrc::xml
