#include "codegen/link/object_cache.h"

#include "runtime/base/error.h"
#include "runtime/digest/digest.h"
#include "runtime/digest/hex.h"
#include "runtime/io/output_file.h"

#include <filesystem>

namespace ktrc::codegen {

namespace fs = std::filesystem;

std::string digestOf(std::string_view bytes) {
  Arena arena;
  Digest digest(DigestKind::Sha256);
  digest.add(bytes);
  return std::string(toHex(arena, digest.finish(arena).substr(0, 16)));
}

/// At most once a day, deletes the objects that are over a month old.
static void sweep(const fs::path &folder) {
  using namespace std::chrono_literals;
  std::error_code ignored;
  auto now = fs::file_time_type::clock::now();
  fs::path stamp = folder / "swept";
  if (fs::last_write_time(stamp, ignored) > now - 24h)
    return;
  fs::create_directories(stamp, ignored);
  fs::last_write_time(stamp, now, ignored);
  for (const fs::directory_entry &entry : fs::directory_iterator(folder, ignored))
    if (entry.path().extension() == ".o" && entry.last_write_time(ignored) < now - 30 * 24h)
      fs::remove(entry, ignored);
}

ObjectCache::ObjectCache(std::string folder, const std::vector<std::string> &compilerFiles)
    : folder(std::move(folder)) {
  if (this->folder.empty())
    return;
  for (const std::string &file : compilerFiles)
    compilerStamp +=
        fmt::format(" {} {}", fs::file_size(file), fs::last_write_time(file).time_since_epoch().count());
  sweep(this->folder);
}

std::string ObjectCache::get(const std::string &key, FunctionRef<std::string()> make) const {
  if (folder.empty())
    return make();
  // The cache only saves time, so a build goes on without it wherever it cannot be read or written.
  std::string path = fmt::format("{}/{}.o", folder, digestOf(key + compilerStamp));
  try {
    if (std::string kept = readFile(path); !kept.empty())
      return kept;
  } catch (const Error &) {
  }
  std::string object = make();
  try {
    OutputFile file(path);
    file.write(object);
    file.publish();
  } catch (const Error &) {
  }
  return object;
}

} // namespace ktrc::codegen
