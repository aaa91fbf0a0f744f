// Packs a stream of bytes as a gzip file, or as a zip with one entry.
#pragma once

#include "runtime/io/output_file.h"

#include <zlib.h>

namespace ktrc {

class OutputFile::Deflater {
public:
  Deflater(OutputFile &file, const OutputOptions &options);
  Deflater(const Deflater &) = delete;
  ~Deflater();

  void write(std::string_view bytes);
  void finish();

private:
  void pump(int mode);
  /// The fields that an entry's header shares with its line in the directory, up to the checksum.
  void putEntryFields(std::string &out) const;
  std::string zipTrailer() const;

  OutputFile &file;
  bool isZip;
  std::string entryName;
  uint32_t modified = 0;
  uint64_t headerSize = 0;
  uint64_t checksum = 0;
  z_stream stream = {};
  gz_header gzipHeader = {};
};

} // namespace ktrc
