// Packs parts one after another, through a temporary file without a name, since a zip's headers are written
// last.
#pragma once

#include "runtime/io/output_file.h"

#include <cstdio>

namespace ktrc::sheets {

class ZipWriter {
public:
  ZipWriter();
  ZipWriter(const ZipWriter &) = delete;
  ~ZipWriter();

  /// Ends the part before it.
  void startPart(const std::string &name);
  void write(std::string_view bytes);
  void finish(OutputFile &file);

private:
  FILE *scratch;
  void *archive = nullptr;
};

} // namespace ktrc::sheets
