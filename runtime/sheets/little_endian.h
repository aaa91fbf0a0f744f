// The numbers in binary workbooks.
#pragma once

#include "runtime/base/error.h"

#include <cstring>

namespace ktrc::sheets {

/// Throws if the bytes end first.
template <class T>
T readAt(Str bytes, size_t at) {
  if (at > bytes.size() || bytes.size() - at < sizeof(T))
    fail("a record is cut short");
  T value;
  std::memcpy(&value, bytes.data() + at, sizeof value);
  return value;
}

template <class T>
void writeAt(std::string &bytes, size_t at, T value) {
  bytes.replace(at, sizeof value, reinterpret_cast<const char *>(&value), sizeof value);
}

/// The values, end to end.
template <class... T>
std::string bytesOf(T... values) {
  std::string bytes;
  (writeAt(bytes, bytes.size(), values), ...);
  return bytes;
}

} // namespace ktrc::sheets
