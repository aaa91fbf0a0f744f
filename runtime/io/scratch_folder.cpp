#include "runtime/io/scratch_folder.h"

#include "runtime/base/error.h"
#include "runtime/io/output_file.h"

#include <cstdlib>
#include <unistd.h>

namespace ktrc {

ScratchFolder::ScratchFolder() {
  const char *chosen = std::getenv("TMPDIR");
  path = std::string(chosen && *chosen ? chosen : "/tmp") + "/ktrc-XXXXXX";
  if (!mkdtemp(path.data()))
    failWithErrno("make the folder", path);
}

ScratchFolder::~ScratchFolder() {
  for (const std::string &file : files)
    unlink(file.c_str());
  rmdir(path.c_str());
}

std::string ScratchFolder::add(std::string_view bytes, std::string_view extension) {
  OutputFile file(files.emplace_back(fmt::format("{}/{}.{}", path, files.size(), extension)));
  file.write(bytes);
  file.publish();
  return file.path();
}

} // namespace ktrc
