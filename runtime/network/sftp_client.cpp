#include "runtime/network/sftp_client.h"

#include "runtime/base/error.h"
#include "runtime/base/split.h"
#include "runtime/io/file_operations.h"
#include "runtime/io/output_file.h"
#include "runtime/io/path.h"
#include "runtime/job/file_work.h"

#include <algorithm>

namespace ktrc {

/// With no name, it ends in a slash, which is how libcurl tells a folder.
static std::string remotePath(const std::string &folder, std::string_view name = {}) {
  return fmt::format("{}{}{}", folder.empty() ? "." : folder, folder.ends_with('/') ? "" : "/", name);
}

void SftpClient::open(const std::string &path) {
  std::string url = serverUrl("sftp", settings.text("server"), settings.positive("port", 22));
  url += path.starts_with('/') ? "" : "/~";
  for (std::string_view part : splitAtAny(path, "/"))
    url += "/" + percentEncoded(part);
  begin(path.ends_with('/') ? url + "/" : url, "sftp");
  set(CURLOPT_PATH_AS_IS, 1);

  std::string knownHosts = settings.variables.get("KTRC_KNOWN_HOSTS");
  const char *home = getenv("HOME");
  set(CURLOPT_SSH_KNOWNHOSTS,
      knownHosts.empty() ? joinPath(home ? home : "/", ".ssh/known_hosts") : localPath(knownHosts));
  set(CURLOPT_USERNAME, settings.text("user"));
  set(CURLOPT_PASSWORD, settings.password("password"));
  set(CURLOPT_SSH_COMPRESSION, settings["compressed"].flag());
  long methods = CURLSSH_AUTH_PASSWORD | CURLSSH_AUTH_KEYBOARD;
  if (settings["key"].isSet()) {
    std::string key = localPath(settings.text("key"));
    if (!isReadable(key))
      fail("cannot read the key file '{}'", key);
    methods |= CURLSSH_AUTH_PUBLICKEY;
    set(CURLOPT_SSH_PRIVATE_KEYFILE, key);
    set(CURLOPT_KEYPASSWD, settings.password("passphrase"));
  }
  set(CURLOPT_SSH_AUTH_TYPES, methods);
}

void SftpClient::run(std::string_view action, const std::string &path, Sink sink) {
  try {
    perform(sink);
  } catch (Error &error) {
    error.message = fmt::format("cannot {} '{}': {}", action, path, error.message);
    throw;
  }
}

std::vector<std::string> SftpClient::list(const std::string &folder) {
  open(remotePath(folder));
  set(CURLOPT_DIRLISTONLY, 1);
  std::string listing;
  run("list", remotePath(folder), [&](std::string_view piece) { listing += piece; });
  std::vector<std::string> names;
  for (std::string_view name : splitAtAny(listing, "\n")) {
    if (name.find('/') != name.npos)
      fail("{} lists '{}', which is not the name of a file", server(), name);
    if (name != "." && name != "..")
      names.emplace_back(name);
  }
  std::ranges::sort(names);
  return names;
}

bool SftpClient::get(const std::string &folder, const std::string &name, const std::string &target) {
  std::string path = remotePath(folder, name);
  // It is opened late, since a folder on the server may have a local namesake.
  std::optional<OutputFile> file;
  auto write = [&](std::string_view piece) { (file ? *file : file.emplace(target)).write(piece); };
  open(path);
  try {
    run("get", path, write);
  } catch (const Error &failure) {
    // A listing does not tell folders from files.
    try {
      list(path);
    } catch (const Error &) {
      throw failure;
    }
    return false;
  }
  write("");
  file->publish();
  return true;
}

void SftpClient::put(const Payload &content, const std::string &folder, const std::string &name) {
  if (name.empty() || name.find('/') != name.npos)
    fail("'{}' is not the name of a file", name);
  open(remotePath(folder, name));
  set(CURLOPT_UPLOAD, 1);
  set(CURLOPT_FTP_CREATE_MISSING_DIRS, settings["createRemoteFolder"].flag());
  send(content, CURLOPT_INFILESIZE_LARGE);
  run("put", remotePath(folder, name));
}

void SftpClient::remove(const std::string &folder, const std::string &name) {
  std::string command = "rm \"";
  for (char c : remotePath(folder, name))
    command.append(c == '"' || c == '\\', '\\') += c;
  open(remotePath(folder));
  set(CURLOPT_NOBODY, 1);
  set(CURLOPT_QUOTE, std::vector{command + '"'});
  run("delete", remotePath(folder, name));
}

bool SftpClient::putFile(const std::string &path, const std::string &folder, const std::string &doneFolder) {
  const std::string &afterwards = settings["afterwards"].text();
  if (afterwards == "move")
    requireFolder(localPath(doneFolder), settings["createDoneFolder"].flag());
  put({.path = path}, folder, std::string(baseName(path)));
  if (afterwards == "move")
    moveFile(path, joinPath(localPath(doneFolder), baseName(path)));
  else if (afterwards == "delete")
    deleteFile(path);
  return afterwards == "nothing";
}

} // namespace ktrc
