// Names of files within archives, as Kettle spells them: `zip:ARCHIVE!/ENTRY` and `gz:FILE!NAME`.
#pragma once

#include "runtime/io/input_file.h"

#include <optional>
#include <vector>

namespace ktrc {

struct ArchiveAddress {
  /// Nothing for any other kind of name.
  static std::optional<ArchiveAddress> parse(std::string_view name);
  /// The address in full, with a `file:` URI inside.
  std::string text() const;

  Compression compression;
  /// The archive's local path.
  std::string path;
  /// With no slash at either end. Empty for the archive as a whole.
  std::string entry;
};

/// The files of a zip, by name. Throws if it cannot be read.
std::vector<ZipEntry> listZip(const std::string &path);

} // namespace ktrc
