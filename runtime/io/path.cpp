#include "runtime/io/path.h"

#include "runtime/base/ascii.h"
#include "runtime/base/environment.h"
#include "runtime/base/error.h"
#include "runtime/io/embedded_files.h"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <climits>

#include <sys/stat.h>
#include <unistd.h>

namespace ktrc {
namespace {

bool isLetter(char c) { return asciiLower(c) >= 'a' && asciiLower(c) <= 'z'; }

bool startsWithDrive(std::string_view path) {
  return path.size() >= 2 && isLetter(path[0]) && path[1] == ':' && (path.size() == 2 || path[2] == '/');
}

std::string withSlashes(std::string_view name) {
  std::string path(name);
  std::ranges::replace(path, '\\', '/');
  return path;
}

/// The path in a `file:` URI, given what follows the colon.
std::string decodeUriPath(std::string_view text) {
  if (text.starts_with("//") && !text.starts_with("////"))
    text.remove_prefix(2);
  else if (text.starts_with("////"))
    text.remove_prefix(text.find_first_not_of('/') == text.npos ? 2 : text.find_first_not_of('/') - 2);
  if (text.starts_with('/') && startsWithDrive(text.substr(1)))
    text.remove_prefix(1);
  std::string path = text.starts_with('/') || startsWithDrive(text) ? "" : "/";
  for (size_t i = 0; i < text.size(); ++i) {
    uint8_t byte = 0;
    const char *digits = text.data() + i + 1;
    if (text[i] == '%' && i + 2 < text.size() &&
        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      path += static_cast<char>(byte);
      i += 2;
    } else {
      path += text[i];
    }
  }
  return path;
}

/// Applies the longest prefix that matches whole components. Windows prefixes match in any case.
void applyMappings(std::string &path) {
  const PathMapping *best = nullptr;
  size_t bestSize = 0;
  for (const PathMapping &mapping : environment.pathMappings) {
    std::string prefix = withSlashes(mapping.prefix);
    while (prefix.ends_with('/'))
      prefix.pop_back();
    std::string_view head = std::string_view(path).substr(0, prefix.size());
    bool isWindows = startsWithDrive(prefix) || prefix.starts_with("//");
    bool matches = isWindows ? equalsIgnoringAsciiCase(head, prefix) : head == prefix;
    if (matches && path[head.size()] == (head.size() == path.size() ? '\0' : '/') &&
        (!best || prefix.size() > bestSize)) {
      best = &mapping;
      bestSize = prefix.size();
    }
  }
  if (best)
    path.replace(0, bestSize, best->folder);
}

std::string_view schemeOf(std::string_view path) {
  size_t length = 0;
  while (length < path.size() && (isLetter(path[length]) || (length > 0 && isAsciiDigit(path[length]))))
    ++length;
  std::string_view scheme = path.substr(0, length), rest = path.substr(length);
  constexpr std::string_view layered[] = {"zip",  "jar", "gz",  "tar", "tgz",
                                          "tbz2", "bz2", "res", "tmp", "ram"};
  bool isLayered = rest.starts_with(':') && std::ranges::count(layered, scheme) > 0;
  return length > 1 && (rest.starts_with("://") || isLayered) ? scheme : std::string_view();
}

const std::string &workingFolder() {
  static const std::string folder = [] {
    char buffer[PATH_MAX];
    if (!getcwd(buffer, sizeof buffer))
      failWithErrno("find the working folder", ".");
    return std::string(buffer);
  }();
  return folder;
}

} // namespace

std::string normalisePath(std::string_view path) {
  std::string result = path.starts_with('/') || workingFolder() == "/" ? "" : workingFolder();
  while (!path.empty()) {
    std::string_view component = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(component.size() + 1, path.size()));
    if (component == "..")
      result.resize(result.empty() ? 0 : result.rfind('/'));
    else if (!component.empty() && component != ".")
      result.append("/").append(component);
  }
  return result.empty() ? "/" : result;
}

std::string localPath(std::string_view name) {
  if (name.empty())
    fail("the file name is empty");
  std::string path = withSlashes(name);
  if (path.starts_with("file:"))
    path = decodeUriPath(std::string_view(path).substr(5));
  if (path.find('\0') != path.npos)
    fail("a file name holds a null character");
  applyMappings(path);
  if (startsWithDrive(path))
    fail("'{}' is a Windows path; say where it lies with --map-path '{}=FOLDER'", name, path.substr(0, 2));
  if (name.starts_with("\\\\") && path.starts_with("//"))
    fail("'{}' is a Windows share; say where it lies with --map-path '{}=FOLDER'", name,
         name.substr(0, name.find_first_of("\\/", 2)));
  if (std::string_view scheme = schemeOf(path); !scheme.empty())
    fail("cannot open a '{}:' address; use a local file, or map it to one with --map-path", scheme);
  return normalisePath(path);
}

std::string fileUri(std::string_view path) {
  std::string uri = "file://";
  for (char c : path) {
    uri += c;
    if (c == '%')
      uri += "25";
  }
  return uri;
}

std::string_view baseName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view extensionOf(std::string_view path) {
  std::string_view name = baseName(path);
  size_t dot = name.rfind('.');
  return dot == name.npos || dot == 0 ? std::string_view() : name.substr(dot + 1);
}

std::string_view parentFolder(std::string_view path) {
  size_t slash = path.rfind('/');
  return slash == path.npos ? "." : path.substr(0, std::max<size_t>(slash, 1));
}

std::string joinPath(std::string_view folder, std::string_view name) {
  return std::string(folder).append(folder.ends_with('/') ? "" : "/").append(name);
}

bool pathExists(const std::string &path) { return access(path.c_str(), F_OK) == 0 || findEmbeddedFile(path); }

bool isFolder(const std::string &path) {
  struct stat status;
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

void createFolders(std::string_view folder) {
  std::string path(folder);
  if (isFolder(path))
    return;
  if (std::string_view parent = parentFolder(path); parent != path)
    createFolders(parent);
  if (mkdir(path.c_str(), 0777) != 0 && !(errno == EEXIST && isFolder(path)))
    failWithErrno("create the folder", path);
}

} // namespace ktrc
