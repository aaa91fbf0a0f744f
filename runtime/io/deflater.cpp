#include "runtime/io/deflater.h"

#include "runtime/io/zip_format.h"

#include <algorithm>
#include <array>
#include <ctime>

namespace ktrc {

/// Appends little-endian numbers of the given width.
static void put(std::string &out, size_t width, std::initializer_list<uint64_t> values) {
  for (uint64_t value : values)
    out.append(reinterpret_cast<const char *>(&value), width);
}

static uint32_t dosTimeNow() {
  time_t now = time(nullptr);
  tm local = {};
  localtime_r(&now, &local);
  return (local.tm_year - 80) << 25 | (local.tm_mon + 1) << 21 | local.tm_mday << 16 | local.tm_hour << 11 |
         local.tm_min << 5 | local.tm_sec / 2;
}

OutputFile::Deflater::Deflater(OutputFile &file, const OutputOptions &options)
    : file(file), isZip(options.compression == Compression::Zip), entryName(options.entryName) {
  if (isZip) {
    modified = dosTimeNow();
    std::string header;
    put(header, 4, {zip::entryHeader});
    putEntryFields(header);
    put(header, 4, {0, 0, 0});
    put(header, 2, {entryName.size(), 0});
    header += entryName;
    headerSize = header.size();
    file.store(header);
  }
  constexpr int memoryLevel = 8;
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, isZip ? -MAX_WBITS : MAX_WBITS + 16,
                   memoryLevel, Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  // A header of zeros is the one that Java writes.
  if (!isZip)
    deflateSetHeader(&stream, &gzipHeader);
}

OutputFile::Deflater::~Deflater() { deflateEnd(&stream); }

void OutputFile::Deflater::pump(int mode) {
  std::array<char, 32 << 10> packed;
  do {
    stream.next_out = reinterpret_cast<Bytef *>(packed.data());
    stream.avail_out = packed.size();
    deflate(&stream, mode);
    file.store({packed.data(), packed.size() - stream.avail_out});
  } while (stream.avail_out == 0);
}

void OutputFile::Deflater::write(std::string_view bytes) {
  while (!bytes.empty()) {
    stream.next_in = reinterpret_cast<Bytef *>(const_cast<char *>(bytes.data()));
    stream.avail_in = std::min<size_t>(bytes.size(), 1U << 30);
    bytes.remove_prefix(stream.avail_in);
    if (isZip)
      checksum = crc32_z(checksum, stream.next_in, stream.avail_in);
    pump(Z_NO_FLUSH);
  }
}

void OutputFile::Deflater::finish() {
  pump(Z_FINISH);
  if (isZip)
    file.store(zipTrailer());
}

void OutputFile::Deflater::putEntryFields(std::string &out) const {
  constexpr int deflateVersion = 20;
  put(out, 2, {deflateVersion, zip::hasDescriptor | zip::utf8Name, zip::deflated});
  put(out, 4, {modified});
}

std::string OutputFile::Deflater::zipTrailer() const {
  constexpr int largeVersion = 45;
  const uint64_t packed = stream.total_out, size = stream.total_in;
  // Past 4 GiB the 32-bit fields hold all ones, and the Zip64 records hold the truth.
  const bool isLarge = std::max(packed, size) >= UINT32_MAX;
  std::string out;
  put(out, 4, {zip::descriptor, checksum});
  put(out, isLarge ? 8 : 4, {packed, size});

  const uint64_t start = headerSize + packed, directory = start + out.size();
  put(out, 4, {zip::directoryEntry});
  put(out, 2, {largeVersion});
  putEntryFields(out);
  put(out, 4, {checksum, isLarge ? UINT32_MAX : packed, isLarge ? UINT32_MAX : size});
  put(out, 2, {entryName.size(), isLarge ? 20U : 0U, 0, 0, 0});
  put(out, 4, {0, 0});
  out += entryName;
  if (isLarge) {
    put(out, 2, {zip::largeFields, 16});
    put(out, 8, {size, packed});
  }

  const uint64_t end = start + out.size();
  if (directory >= UINT32_MAX) {
    put(out, 4, {zip::largeDirectoryEnd});
    put(out, 8, {44});
    put(out, 2, {largeVersion, largeVersion});
    put(out, 8, {0, 1, 1, end - directory, directory});
    put(out, 4, {zip::largeDirectoryLocator, 0});
    put(out, 8, {end});
    put(out, 4, {1});
  }
  put(out, 4, {zip::directoryEnd, 0});
  put(out, 2, {1, 1});
  put(out, 4, {end - directory, std::min<uint64_t>(directory, UINT32_MAX)});
  put(out, 2, {0});
  return out;
}

} // namespace ktrc
