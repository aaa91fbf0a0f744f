#include "runtime/base/error.h"

// Debian ships fmt as a shared library only, so its few out-of-line functions are compiled here, once.
#define FMT_STATIC_THOUSANDS_SEPARATOR ','
#include <fmt/format-inl.h>

#include <cerrno>
#include <cstring>

template fmt::detail::thousands_sep_result<char> fmt::detail::thousands_sep_impl<char>(locale_ref);
template char fmt::detail::decimal_point_impl<char>(locale_ref);

namespace ktrc {

void failWith(fmt::string_view format, fmt::format_args arguments) {
  throw Error(fmt::vformat(format, arguments));
}

void failWithErrno(std::string_view action, std::string_view path) {
  const char *cause = strerrordesc_np(errno);
  fail("cannot {} '{}': {}", action, path, cause ? cause : "unknown error");
}

} // namespace ktrc
