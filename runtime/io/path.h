// File names as Kettle files spell them, and the local paths that they stand for.
#pragma once

#include <string>
#include <string_view>

namespace ktrc {

/// The absolute, normalised path of a name whose variables have been replaced. It takes `file:` URIs,
/// backslashes and relative names, and applies --map-path. Throws for an empty name, an unmapped drive letter
/// and any other scheme.
std::string localPath(std::string_view name);
/// Makes a path of this machine absolute, and resolves its dots by the text alone, as Kettle does.
std::string normalisePath(std::string_view path);
/// `file:///...`, as Kettle shows a local path.
std::string fileUri(std::string_view path);

/// What follows the last slash.
std::string_view baseName(std::string_view path);
/// What follows the base name's last dot, unless that dot starts it.
std::string_view extensionOf(std::string_view path);
/// What precedes the last slash of a local path; "/" at the top.
std::string_view parentFolder(std::string_view path);
std::string joinPath(std::string_view folder, std::string_view name);

// The rest take local paths, and follow links.

bool pathExists(const std::string &path);
bool isFolder(const std::string &path);
/// Makes the folder and all above it that are missing. Throws on failure.
void createFolders(std::string_view folder);
inline void createParentFolders(std::string_view path) { createFolders(parentFolder(path)); }

} // namespace ktrc
