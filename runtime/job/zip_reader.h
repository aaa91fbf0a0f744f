// Reads the members of a zip archive, in the order of its directory. Every failure throws and names it.
#pragma once

#include "runtime/base/function_ref.h"

#include <cstdint>
#include <string>

namespace ktrc {

class ZipReader {
public:
  explicit ZipReader(std::string path);
  ZipReader(const ZipReader &) = delete;
  ~ZipReader();

  /// Moves to the first member, or to the next. Returns false after the last.
  bool next();
  /// Hands over the member's bytes in pieces, and then checks them.
  void read(FunctionRef<void(std::string_view)> take);

  // The current member
  std::string name;
  int64_t size = 0;
  int64_t modifiedMillis = 0;

private:
  void check(bool isSound) const;

  std::string path;
  void *archive;
  uint64_t position = 0;
  bool isEncrypted = false;
};

} // namespace ktrc
