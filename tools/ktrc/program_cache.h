// The executable that the drop-in scripts last compiled for one file, and the digests of all that went into
// it. Any number of processes may use it at once, and it may be deleted at any time.
#pragma once

#include "tools/ktrc/load.h"

namespace ktrc::tool {

class CachedProgram {
public:
  /// Holds a shared lock, until this process ends or becomes another program. `key` is all that selects the
  /// executable, apart from the content of its files. Throws if the folder cannot be used.
  CachedProgram(const std::string &cacheFolder, const std::string &key, std::string compilerStamp);
  CachedProgram(const CachedProgram &) = delete;
  ~CachedProgram();

  bool isCurrent() const;
  /// Waits until no other process uses the entry. One of them may have brought it up to date.
  void lockForWriting() const;
  /// `build` writes the executable at `path`.
  void replace(const InputFiles &inputs, FunctionRef<void()> build) const;

  const std::string path;

private:
  void lock(int kind) const;

  std::string compilerStamp;
  int lockFile = -1;
};

} // namespace ktrc::tool
