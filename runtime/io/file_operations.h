// Copies, moves and deletes files, by their local paths. Every failure throws and names the file.
#pragma once

#include <string>

namespace ktrc {

/// The target is replaced only once the copy is whole.
void copyFile(const std::string &source, const std::string &target);
/// Moves a file or folder, replacing a file at the target. Across file systems, the source is deleted only
/// once the copy is on disk.
void moveFile(const std::string &source, const std::string &target);
/// Deletes a file, a link or an empty folder.
void deleteFile(const std::string &path);
/// Deletes a folder and all in it. Links are deleted, not followed.
void deleteTree(const std::string &folder);

/// Waits until the file, or the folder's list of names, is on disk.
void syncToDisk(const std::string &path);

bool isSameFile(const std::string &first, const std::string &second);
bool isReadable(const std::string &path);

} // namespace ktrc
