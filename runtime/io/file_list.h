// Finds the files that a step names by folder and wildcard, as Kettle's FileInputList does.
#pragma once

#include "runtime/base/attr.h"
#include "runtime/base/variables.h"

namespace ktrc {

enum class FileTypes : uint8_t { Files, Folders, All };

/// A line of a step's table of files, with its variables replaced.
struct FileSelection {
  /// A file, or a folder to search. An empty name selects nothing.
  std::string name;
  /// Regular expressions for the whole base name. They apply only within a folder.
  std::string wildcard;
  std::string excludeWildcard;
  bool required = false;
  bool includeSubfolders = false;
  FileTypes types = FileTypes::Files;
};

/// Holds local paths.
struct FileList {
  /// Searching a folder sorts the whole list, as in Kettle. Throws for a bad name or wildcard.
  void add(const FileSelection &selection);
  /// Throws an error that names the missing and inaccessible files, if there are any.
  void requireAll() const;

  std::vector<std::string> files;
  /// Required, but not there.
  std::vector<std::string> missing;
  /// Required, but unreadable, or a folder in which nothing matches.
  std::vector<std::string> inaccessible;
};

/// Takes a list of `{name, wildcard, exclude, required, subfolders}`, and replaces the variables in it.
std::vector<FileSelection> expandSelections(const Attr &selections, const Variables &variables,
                                            FileTypes types = FileTypes::Files);
/// The files of all those selections.
FileList listFiles(const Attr &selections, const Variables &variables, FileTypes types = FileTypes::Files);

} // namespace ktrc
