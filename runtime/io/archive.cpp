#include "runtime/io/archive.h"

#include "runtime/base/error.h"
#include "runtime/io/folder.h"
#include "runtime/io/path.h"
#include "runtime/io/zip_format.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace ktrc {

std::optional<ArchiveAddress> ArchiveAddress::parse(std::string_view name) {
  if (!name.starts_with("zip:") && !name.starts_with("gz:"))
    return std::nullopt;
  Compression compression = name[0] == 'z' ? Compression::Zip : Compression::Gzip;
  name.remove_prefix(name.find(':') + 1);
  size_t mark = std::min(name.rfind('!'), name.size());
  std::string_view entry = name.substr(mark);
  entry.remove_prefix(std::min(entry.find_first_not_of("!/"), entry.size()));
  return ArchiveAddress{compression, localPath(name.substr(0, mark)),
                        std::string(entry.substr(0, entry.find_last_not_of('/') + 1))};
}

std::string ArchiveAddress::text() const {
  return fmt::format("{}:{}!/{}", compression == Compression::Zip ? "zip" : "gz", fileUri(path), entry);
}

namespace {

/// Reads the directory at the end of a zip. The numbers are offsets within the format's records.
class ZipDirectory {
public:
  explicit ZipDirectory(const std::string &path)
      : file(path), fileSize(statusOf(path).value_or(FileStatus()).size) {}

  std::vector<ZipEntry> list() {
    constexpr uint64_t longestEnd = 20 + 22 + UINT16_MAX;
    load(fileSize - std::min(fileSize, longestEnd), std::min(fileSize, longestEnd));
    size_t end = bytes.rfind("PK\5\6");
    uint64_t size = number(check(end, zip::directoryEnd) + 12, 4), start = number(end + 16, 4);
    if (end >= 20 && number(end - 20, 4) == zip::largeDirectoryLocator) {
      load(number(end - 12, 8), 56);
      size = number(check(0, zip::largeDirectoryEnd) + 40, 8);
      start = number(48, 8);
    }
    load(start, size);
    std::vector<ZipEntry> entries;
    for (size_t at = 0; at < bytes.size();)
      if (ZipEntry entry = readEntry(at); !entry.name.ends_with('/'))
        entries.push_back(std::move(entry));
    std::ranges::sort(entries, {}, &ZipEntry::name);
    return entries;
  }

private:
  ZipEntry readEntry(size_t &at) const {
    size_t name = check(at, zip::directoryEntry) + 46, extra = name + number(at + 28, 2),
           comment = extra + number(at + 30, 2);
    ZipEntry entry = {
        .size = number(at + 24, 4), .packedSize = number(at + 20, 4), .offset = number(at + 42, 4)};
    if (extra > bytes.size())
      failDamaged();
    entry.name = bytes.substr(name, extra - name);
    for (; extra + 4 <= comment; extra += 4 + number(extra + 2, 2)) {
      size_t next = extra + 4;
      for (uint64_t *value : {&entry.size, &entry.packedSize, &entry.offset})
        if (number(extra, 2) == zip::largeFields && *value == UINT32_MAX)
          *value = number(std::exchange(next, next + 8), 8);
    }
    at = comment + number(at + 32, 2);
    return entry;
  }

  [[noreturn]] void failDamaged() const {
    fail("cannot read '{}' as a zip file: its directory is missing or damaged", file.path());
  }

  void load(uint64_t start, uint64_t size) {
    if (start > fileSize || size > fileSize - start)
      failDamaged();
    file.seek(start);
    bytes.resize(size);
    for (size_t done = 0, got = 0; done < size; done += got)
      if ((got = file.read(bytes.data() + done, size - done)) == 0)
        failDamaged();
  }

  uint64_t number(size_t at, size_t width) const {
    if (at > bytes.size() || width > bytes.size() - at)
      failDamaged();
    uint64_t value = 0;
    std::memcpy(&value, bytes.data() + at, width);
    return value;
  }

  size_t check(size_t at, uint32_t signature) const {
    if (number(at, 4) != signature)
      failDamaged();
    return at;
  }

  InputFile file;
  uint64_t fileSize;
  std::string bytes;
};

} // namespace

std::vector<ZipEntry> listZip(const std::string &path) { return ZipDirectory(path).list(); }

} // namespace ktrc
