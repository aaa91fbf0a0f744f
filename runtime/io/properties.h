// Java's .properties files, and INI files.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ktrc {

struct Property {
  std::string key;
  std::string value;
  /// Only in an INI file.
  std::string section;
};

/// Gives them in file order, repeats included. A byte order mark overrides the encoding.
std::vector<Property> readProperties(const std::string &path, std::string_view encoding = "ISO-8859-1");
/// The same for an INI file. Lines before the first section belong to the section `?`.
std::vector<Property> readIni(const std::string &path, std::string_view encoding);

/// Keeps one of each key in a section: at the first one's place, with the last one's value.
void mergeRepeats(std::vector<Property> &properties);

/// Merges repeats, and puts the rest in the order in which Java 8's hash table yields them.
void orderAsJava(std::vector<Property> &properties);

/// What Java's Properties.store writes: the comment, the time, and a line for each.
std::string printProperties(const std::vector<Property> &properties, std::string_view comment,
                            std::string_view time);

} // namespace ktrc
