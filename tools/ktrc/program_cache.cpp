#include "tools/ktrc/program_cache.h"

#include "codegen/link/object_cache.h"
#include "runtime/base/error.h"
#include "runtime/io/output_file.h"
#include "runtime/io/path.h"

#include <algorithm>

#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ktrc::tool {

CachedProgram::CachedProgram(const std::string &cacheFolder, const std::string &key,
                             std::string compilerStamp)
    : path(normalisePath(cacheFolder) + "/programs/" + codegen::digestOf(key)),
      compilerStamp(std::move(compilerStamp)) {
  std::string folder(parentFolder(path));
  createParentFolders(folder);
  mkdir(folder.c_str(), 0700);
  // Whoever can write there chooses what this user runs.
  struct stat status;
  if (stat(folder.c_str(), &status) == 0 && (status.st_uid != geteuid() || (status.st_mode & 022) != 0))
    fail("other users can write to '{}'", folder);
  lockFile = open((path + ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (lockFile < 0)
    failWithErrno("write to", folder);
  lock(LOCK_SH);
}

CachedProgram::~CachedProgram() { close(lockFile); }

void CachedProgram::lock(int kind) const {
  while (flock(lockFile, kind) != 0)
    if (errno != EINTR)
      failWithErrno("lock", path);
}

void CachedProgram::lockForWriting() const { lock(LOCK_EX); }

bool CachedProgram::isCurrent() const {
  try {
    Attr record = Attr::parse(readFile(path + ".inputs"));
    return record["compiler"].text() == compilerStamp && pathExists(path) &&
           std::ranges::all_of(record["files"].items(), [](const Attr &file) {
             return codegen::digestOf(readFile(file["path"].text())) == file["digest"].text();
           });
  } catch (const Error &) {
    return false;
  }
}

void CachedProgram::replace(const InputFiles &inputs, FunctionRef<void()> build) const {
  // The record goes first and comes back last, so that it never describes another executable.
  unlink((path + ".inputs").c_str());
  build();
  Attr files = Attr::list();
  for (const auto &[input, bytes] : inputs)
    files.add(Attr::dict({{"path", input}, {"digest", codegen::digestOf(bytes)}}));
  OutputFile record(path + ".inputs");
  record.write(Attr::dict({{"compiler", compilerStamp}, {"files", files}}).print());
  record.publish();
}

} // namespace ktrc::tool
