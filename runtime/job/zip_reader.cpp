#include "runtime/job/zip_reader.h"

#include "runtime/base/error.h"
#include "runtime/io/zip_format.h"
#include "runtime/time/time_zone.h"

#include <minizip/unzip.h>

#include <ctime>
#include <tuple>

namespace ktrc {

ZipReader::ZipReader(std::string path) : path(std::move(path)), archive(unzOpen64(this->path.c_str())) {
  if (!archive)
    fail("'{}' is not a zip archive that holds files, or cannot be read", this->path);
}

ZipReader::~ZipReader() { unzClose(archive); }

void ZipReader::check(bool isSound) const {
  if (!isSound)
    fail("'{}' is damaged, or packed by an unknown method, at '{}'", path, name);
}

bool ZipReader::next() {
  int status = position++ == 0 ? unzGoToFirstFile(archive) : unzGoToNextFile(archive);
  if (status == UNZ_END_OF_LIST_OF_FILE)
    return false;
  unz_file_info64 info;
  check(status == UNZ_OK &&
        unzGetCurrentFileInfo64(archive, &info, nullptr, 0, nullptr, 0, nullptr, 0) == UNZ_OK);
  name.resize(info.size_filename);
  check(unzGetCurrentFileInfo64(archive, &info, name.data(), name.size(), nullptr, 0, nullptr, 0) == UNZ_OK);
  size = static_cast<int64_t>(info.uncompressed_size);
  isEncrypted = info.flag & zip::encrypted;

  const auto &time = info.tmu_date;
  tm wall = {};
  std::tie(wall.tm_year, wall.tm_mon, wall.tm_mday) =
      std::tuple(time.tm_year - 1900, time.tm_mon, time.tm_mday);
  std::tie(wall.tm_hour, wall.tm_min, wall.tm_sec) = std::tuple(time.tm_hour, time.tm_min, time.tm_sec);
  modifiedMillis = TimeZone::byDefault().fromWall(timegm(&wall) * 1000);
  return true;
}

void ZipReader::read(FunctionRef<void(std::string_view)> take) {
  if (isEncrypted)
    fail("'{}' in '{}' is encrypted", name, path);
  check(unzOpenCurrentFile(archive) == UNZ_OK);
  std::string buffer(size_t{256} << 10, '\0');
  int64_t total = 0;
  while (int count = unzReadCurrentFile(archive, buffer.data(), static_cast<unsigned>(buffer.size()))) {
    check(count > 0);
    take({buffer.data(), static_cast<size_t>(count)});
    total += count;
  }
  check(unzCloseCurrentFile(archive) == UNZ_OK && total == size);
}

} // namespace ktrc
