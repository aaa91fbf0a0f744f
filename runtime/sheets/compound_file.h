// Microsoft's compound file ([MS-CFB]): the small file system that an xls workbook lies in.
#pragma once

#include "runtime/base/value.h"

#include <string>
#include <vector>

namespace ktrc::sheets {

constexpr Str compoundSignature = "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";

class CompoundFile {
public:
  /// The bytes must outlast it. This and `read` throw if they are malformed.
  explicit CompoundFile(Str bytes);

  /// Of a stream or a folder, in any case.
  bool has(Str name) const { return !find(name).empty(); }
  std::string read(Str name) const;

private:
  Str find(Str name) const;
  Str sector(uint32_t index) const;
  std::string chain(uint32_t first) const;

  Str bytes;
  size_t sectorSize;
  std::string links;
  std::string directory;
};

/// A compound file with one stream, whose name is ASCII.
std::string compoundFileOf(Str name, std::string content);

} // namespace ktrc::sheets
