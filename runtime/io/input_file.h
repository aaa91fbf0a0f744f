// Reads the bytes of a file, pipe or device, unpacking them if asked. Every failure throws and names the
// file.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace ktrc {

enum class Compression : uint8_t { None, Gzip, Zip };

/// Takes an operator's setting: "gzip", "zip" or nothing.
inline Compression compressionNamed(std::string_view name) {
  return name == "gzip" ? Compression::Gzip : name == "zip" ? Compression::Zip : Compression::None;
}

struct ZipEntry {
  std::string name;
  uint64_t size;
  uint64_t packedSize;
  /// Where its header starts.
  uint64_t offset;
};

class InputFile {
public:
  /// Takes a path of this machine (see path.h). Reads every member of a gzip, and the first entry of a zip.
  explicit InputFile(std::string path, Compression compression = Compression::None);
  /// Reads an entry that `listZip` (archive.h) gave.
  InputFile(std::string path, const ZipEntry &entry);
  InputFile(const InputFile &) = delete;
  ~InputFile();

  /// Reads at most `capacity` bytes. It gives fewer when a pipe has no more yet, and zero only at the end.
  size_t read(char *buffer, size_t capacity);
  std::string readAll();
  /// Moves to an offset in the file as it is stored.
  void seek(uint64_t offset);

  const std::string &path() const { return name; }

private:
  class Inflater;

  size_t readStored(char *buffer, size_t capacity);

  std::string name;
  int descriptor = -1;
  uint64_t position = 0;
  /// A regular file is read as far as it went when it was opened, or a step that appends to it would never
  /// end.
  uint64_t end = UINT64_MAX;
  std::unique_ptr<Inflater> inflater;
};

inline std::string readFile(std::string path) { return InputFile(std::move(path)).readAll(); }

} // namespace ktrc
