// The date and time that a step adds to the name of a file.
#pragma once

#include <string>

namespace ktrc {

/// The present, by a Java date mask in the default locale and zone. An empty mask gives nothing.
std::string timeStamp(std::string_view mask);

} // namespace ktrc
