// A private temporary folder, for files that another program must open by name. It goes when this does.
#pragma once

#include <string>
#include <vector>

namespace ktrc {

class ScratchFolder {
public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder &) = delete;
  ~ScratchFolder();

  /// Writes a new file, and gives its path.
  std::string add(std::string_view bytes, std::string_view extension);

private:
  std::string path;
  std::vector<std::string> files;
};

} // namespace ktrc
