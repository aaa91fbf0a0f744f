#include "runtime/relational/spill_file.h"

#include "runtime/base/environment.h"
#include "runtime/base/error.h"

#include <cstring>
#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

namespace ktrc {

/// No error hop should take a full disk for a bad row.
[[noreturn]] static void failToSpill(std::string_view action, std::string_view folder) {
  throw Error(fmt::format("cannot {} a temporary file in {} for the rows past the memory limit: {}", action,
                          folder, strerror(errno)),
              Severity::Fatal);
}

static std::string temporaryFolder() { return environment.properties.get("java.io.tmpdir", "/tmp"); }

bool hasAmpleSpillRoom() {
  std::string folder = temporaryFolder();
  struct statvfs space = {};
  return access(folder.c_str(), W_OK) == 0 && statvfs(folder.c_str(), &space) == 0 &&
         space.f_bavail * space.f_frsize > environment.memoryLimit;
}

static int openNameless(const std::string &folder) {
  int descriptor = open(folder.c_str(), O_TMPFILE | O_RDWR | O_EXCL | O_CLOEXEC, 0600);
  if (descriptor >= 0 || (errno != EOPNOTSUPP && errno != EISDIR))
    return descriptor;
  // Some file systems lack O_TMPFILE.
  std::string path = folder + "/ktrc-XXXXXX";
  descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor >= 0)
    unlink(path.c_str());
  return descriptor;
}

SpillFile::~SpillFile() {
  if (descriptor >= 0)
    close(descriptor);
}

void SpillFile::create() {
  std::lock_guard lock(creating);
  if (descriptor < 0 && !folder.empty())
    descriptor = openNameless(folder);
  if (descriptor >= 0)
    return;
  folder = temporaryFolder();
  descriptor = openNameless(folder);
  if (descriptor < 0)
    failToSpill("create", folder);
}

Extent SpillFile::append(std::string_view bytes) {
  create();
  Extent extent{size.fetch_add(bytes.size()), bytes.size()};
  for (size_t done = 0; done < bytes.size();) {
    ssize_t count = pwrite(descriptor, bytes.data() + done, bytes.size() - done,
                           static_cast<off_t>(extent.offset + done));
    if (count < 0 && errno != EINTR)
      failToSpill("write", folder);
    done += std::max<ssize_t>(count, 0);
  }
  return extent;
}

void SpillFile::read(Extent extent, char *to) const {
  for (size_t done = 0; done < extent.size;) {
    ssize_t count =
        pread(descriptor, to + done, extent.size - done, static_cast<off_t>(extent.offset + done));
    if (count == 0 || (count < 0 && errno != EINTR))
      failToSpill("read", folder);
    done += std::max<ssize_t>(count, 0);
  }
}

} // namespace ktrc
