// Files on an SFTP server, whose key must be known. Relative paths start at the user's home.
#pragma once

#include "runtime/network/transfer.h"

namespace ktrc {

class SftpClient : public Transfer {
public:
  using Transfer::Transfer;

  /// The names of the files and folders in a folder, sorted.
  std::vector<std::string> list(const std::string &folder);
  /// The local file is replaced only by a whole copy. Returns false, having done nothing, for a folder.
  bool get(const std::string &folder, const std::string &name, const std::string &target);
  void put(const Payload &content, const std::string &folder, const std::string &name);
  void remove(const std::string &folder, const std::string &name);

  /// Puts a local file, and then deletes it or moves it to `doneFolder` if the settings ask for that. Returns
  /// whether it is still in its place.
  bool putFile(const std::string &path, const std::string &folder, const std::string &doneFolder);

private:
  void open(const std::string &path);
  /// Runs the request, and adds the path to an error.
  void run(std::string_view action, const std::string &path, Sink sink = {});
};

} // namespace ktrc
