#include "runtime/base/error.h"

// Debian ships fmt as a shared library only, so its few out-of-line functions are compiled here, once.
#include <fmt/format-inl.h>

#include <cerrno>
#include <cstring>

namespace ktrc {

void failWith(fmt::string_view format, fmt::format_args arguments) {
  throw Error(fmt::vformat(format, arguments));
}

void failWithErrno(std::string_view action, std::string_view path) {
  const char *cause = strerrordesc_np(errno);
  fail("cannot {} '{}': {}", action, path, cause ? cause : "unknown error");
}

} // namespace ktrc
