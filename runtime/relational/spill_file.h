// A private temporary file. It has no name, so it cannot outlive the process, however that ends.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>

namespace ktrc {

struct Extent {
  uint64_t offset = 0;
  size_t size = 0;
};

/// The file is made at the first write. Any number of threads may use it at once.
class SpillFile {
public:
  /// Without a folder, or if that is unusable, it is in `java.io.tmpdir`.
  explicit SpillFile(std::string folder = {}) : folder(std::move(folder)) {}
  ~SpillFile();

  Extent append(std::string_view bytes);
  void read(Extent extent, char *to) const;

private:
  void create();

  std::string folder;
  std::mutex creating;
  int descriptor = -1;
  std::atomic<uint64_t> size = 0;
};

/// Whether `java.io.tmpdir` can be written, and has more room than the memory limit.
bool hasAmpleSpillRoom();

} // namespace ktrc
