// Objects of earlier builds, kept by a digest of what they were made from. Any number of compilers may share
// the folder, and it may be deleted at any time.
#pragma once

#include "runtime/base/function_ref.h"

#include <string>
#include <vector>

namespace ktrc::codegen {

/// 32 hexadecimal digits of SHA-256.
std::string digestOf(std::string_view bytes);

class ObjectCache {
public:
  /// An empty folder name turns the cache off. A change to any of `compilerFiles` makes all entries stale.
  ObjectCache(std::string folder, const std::vector<std::string> &compilerFiles);

  std::string get(const std::string &key, FunctionRef<std::string()> make) const;

private:
  std::string folder;
  std::string compilerStamp;
};

} // namespace ktrc::codegen
