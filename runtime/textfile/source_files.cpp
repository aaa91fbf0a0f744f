#include "runtime/textfile/source_files.h"

#include "runtime/base/error.h"
#include "runtime/io/folder.h"
#include "runtime/io/path.h"

#include <algorithm>

namespace ktrc {

static FileStatus requireStatus(const std::string &path) {
  std::optional<FileStatus> status = statusOf(path);
  if (!status)
    failWithErrno("open", path);
  return *status;
}

void SourceFiles::add(std::span<const Value> row, std::span<const Type> types) {
  files.push_back({std::string(row[0].text())});
  for (size_t i = 1; i < row.size(); ++i)
    files.back().values.push_back(arena.copy(row[i], types[i]));
}

const ZipEntry &SourceFiles::findEntry(const ArchiveAddress &address) {
  if (zipPath != address.path)
    zipEntries = listZip(address.path);
  zipPath = address.path;
  auto found = std::ranges::lower_bound(zipEntries, address.entry, {}, &ZipEntry::name);
  if (found == zipEntries.end() || found->name != address.entry)
    fail("the zip file '{}' has no entry '{}'", address.path, address.entry);
  return *found;
}

static Value describe(Arena &arena, std::string_view fact, const std::string &name, const std::string &path,
                      const FileStatus &status) {
  if (fact == "hidden")
    return Value::ofInteger(baseName(path).starts_with('.'));
  if (fact == "modified")
    return Value::ofInteger(status.modifiedMillis);
  bool isLocal = path.starts_with('/');
  std::string text = fact == "name"        ? name
                     : fact == "base_name" ? std::string(baseName(path))
                     : fact == "extension" ? std::string(extensionOf(path))
                     : fact == "folder"    ? std::string(parentFolder(path))
                     : fact == "size"      ? std::to_string(status.size)
                     : fact == "root"      ? (isLocal ? fileUri("/") : path.substr(0, path.rfind('!') + 2))
                     : fact == "uri" && isLocal ? fileUri(path)
                                                : path;
  return Value::ofText(arena.copy(text));
}

std::unique_ptr<InputFile> SourceFiles::open(SourceFile &file, Compression compression, const Attr &facts) {
  std::optional<ArchiveAddress> address = ArchiveAddress::parse(file.name);
  file.path = address ? address->text() : localPath(file.name);
  FileStatus status = requireStatus(address ? address->path : file.path);
  std::unique_ptr<InputFile> input;
  if (address && address->compression == Compression::Zip) {
    const ZipEntry &entry = findEntry(*address);
    status.size = static_cast<int64_t>(entry.size);
    input = std::make_unique<InputFile>(address->path, entry);
  } else {
    input = std::make_unique<InputFile>(address ? address->path : file.path,
                                        address ? Compression::Gzip : compression);
  }
  for (const Attr &fact : facts.items())
    file.values.push_back(describe(arena, fact.text(), file.name, file.path, status));
  return input;
}

uint64_t SourceFiles::totalSize() const {
  uint64_t size = 0;
  for (const SourceFile &file : files)
    size += requireStatus(localPath(file.name)).size;
  return size;
}

} // namespace ktrc
