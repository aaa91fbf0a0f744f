// Java's .properties files.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ktrc {

struct Property {
  std::string key;
  std::string value;
};

/// Gives them in file order, repeats included. A byte order mark overrides the encoding.
std::vector<Property> readProperties(const std::string &path, std::string_view encoding = "ISO-8859-1");

} // namespace ktrc
