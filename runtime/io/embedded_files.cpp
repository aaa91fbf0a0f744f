#include "runtime/io/embedded_files.h"

#include <cerrno>
#include <map>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace ktrc {

static std::map<std::string, std::string_view> files;

void embedFile(std::string path, std::string_view bytes) { files.emplace(std::move(path), bytes); }

const std::string_view *findEmbeddedFile(const std::string &path) {
  auto found = files.find(path);
  return found == files.end() ? nullptr : &found->second;
}

int openOrStandIn(const std::string &path) {
  int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const std::string_view *bytes = descriptor < 0 && errno == ENOENT ? findEmbeddedFile(path) : nullptr;
  if (!bytes)
    return descriptor;
  descriptor = memfd_create("embedded", MFD_CLOEXEC);
  if (descriptor >= 0 && pwrite(descriptor, bytes->data(), bytes->size(), 0) != std::ssize(*bytes)) {
    close(descriptor);
    return -1;
  }
  return descriptor;
}

} // namespace ktrc
