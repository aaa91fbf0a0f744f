// Packs files into a zip archive. The sources are deleted or moved only once the archive is whole.
#include "runtime/base/ascii.h"
#include "runtime/io/file_operations.h"
#include "runtime/io/file_pieces.h"
#include "runtime/io/path.h"
#include "runtime/io/wildcard.h"
#include "runtime/io/zip_format.h"
#include "runtime/job/file_work.h"
#include "runtime/job/zip_reader.h"
#include "runtime/time/local_time.h"

#include <minizip/zip.h>

#include <set>

#include <unistd.h>

namespace ktrc {
namespace {

struct Member {
  std::string path;
  std::string name;
};

/// Works on a temporary file, so that a failure leaves an earlier archive as it was.
class ZipWriter {
public:
  ZipWriter(const std::string &path, bool append)
      : path(path), partial(fmt::format("{}.{}.partial", path, gettid())) {
    if (append)
      copyFile(path, partial);
    if (!(archive = zipOpen64(partial.c_str(), append ? APPEND_STATUS_ADDINZIP : APPEND_STATUS_CREATE))) {
      int cause = errno;
      unlink(partial.c_str());
      errno = cause;
      failWithErrno("write", path);
    }
  }
  ZipWriter(const ZipWriter &) = delete;
  ~ZipWriter() {
    if (archive)
      zipClose(archive, nullptr);
    unlink(partial.c_str());
  }

  void add(const Member &member, int level, const Scope &job) {

    tm now = localFields(currentMillis());
    zip_fileinfo info = {};
    auto &time = info.tmz_date;
    std::tie(time.tm_year, time.tm_mon, time.tm_mday) =
        std::tuple(now.tm_year + 1900, now.tm_mon, now.tm_mday);
    std::tie(time.tm_hour, time.tm_min, time.tm_sec) = std::tuple(now.tm_hour, now.tm_min, now.tm_sec);
    constexpr int memoryLevel = 8;
    bool isLarge = statusOf(member.path).value_or(FileStatus()).size > INT32_MAX;
    check(zipOpenNewFileInZip4_64(archive, member.name.c_str(), &info, nullptr, 0, nullptr, 0, nullptr,
                                  Z_DEFLATED, level, 0, -MAX_WBITS, memoryLevel, Z_DEFAULT_STRATEGY, nullptr,
                                  0, 0, zip::utf8Name, isLarge));
    forEachPiece(member.path, [&](std::string_view piece) {
      if (job.isStopped())
        fail("stopped while writing '{}'", path);
      check(zipWriteInFileInZip(archive, piece.data(), static_cast<unsigned>(piece.size())));
    });
    check(zipCloseFileInZip(archive));
  }

  void publish() {
    check(zipClose(std::exchange(archive, nullptr), nullptr));
    syncToDisk(partial);
    moveFile(partial, path);
  }

private:
  void check(int status) const {
    if (status != ZIP_OK)
      failWithErrno("write", path);
  }

  std::string path;
  std::string partial;
  zipFile archive = nullptr;
};

/// The last `depth` components, or all for zero.
std::string pathTail(const std::string &path, int64_t depth) {
  size_t slash = path.size();
  for (int64_t taken = 0; slash > 0 && (taken < depth || depth == 0); ++taken)
    slash = path.rfind('/', slash - 1);
  return path.substr(slash + 1);
}

/// The line holds the source, a wildcard and one to exclude.
std::vector<Member> findMembers(const EntryRun &run, const Line &line, const std::string &archive) {
  std::string source = localPath(line[0]);
  if (!isFolder(source))
    return {{source, pathTail(source, run.flag("fromRows") ? run.integer("depth", 1) : 1)}};
  std::vector<Member> members;
  Wildcard names(line[1], line[2]), paths({}, run.flag("subfolders") ? line[2] : "");
  bool hasFiles = false;
  walkFolder(source, descendIf(run.flag("subfolders")), [&](const FolderItem &item) {
    hasFiles |= !item.isFolder;
    if (!item.isFolder && item.path != archive && names.selects(item.name) && paths.selects(item.path))
      members.push_back({item.path, std::string(item.relativePath)});
  });
  if (run.flag("subfolders") ? members.empty() : !hasFiles)
    fail("there is no file to zip in '{}'", source);
  return members;
}

void checkNames(const EntryRun &run, const std::vector<Member> &members, const std::string &archive,
                bool append) {
  std::set<std::string> taken, baseNames;
  if (append)
    for (ZipReader old(archive); old.next();)
      taken.insert(old.name);
  for (const Member &member : members) {
    if (taken.contains(member.name))
      fail("'{}' already holds '{}'", archive, member.name);
    if (run.settings["afterwards"].text() == "move" && !baseNames.emplace(baseName(member.path)).second)
      fail("two files named '{}' would be moved to the same folder", baseName(member.path));
  }
}

void zipOne(EntryRun &run, const Line &line) {
  std::string archive = localPath(line[3]);
  if (!pathExists(localPath(line[0])))
    fail("the source '{}' does not exist", localPath(line[0]));
  requireFolder(parentFolder(archive), run.flag("createFolder"));
  std::string rule = pathExists(archive) ? run.settings["ifExists"].text() : "replace";
  if (rule == "fail")
    fail("'{}' already exists", archive);
  if (rule != "keep") {
    std::vector<Member> members = findMembers(run, line, archive);
    if (rule == "unique")
      archive =
          stampedName(archive.substr(0, archive.size() - (asciiLower(archive).ends_with(".zip") ? 4 : 0)),
                      "_yyyyddMM_hhmmssSSS", false) +
          ".zip";
    checkNames(run, members, archive, rule == "append");
    ZipWriter writer(archive, rule == "append");
    for (const Member &member : members)
      writer.add(member, static_cast<int>(run.settings["level"].integer()), run.job);
    writer.publish();
    run.log(LogLevel::Basic, fmt::format("Total zipped files : {}", members.size()));
    for (const Member &member : members)
      disposeOfSource(run, member.path);
  }
  if (run.flag("addToResult"))
    run.addResultFile(archive);
}

bool zipFiles(EntryRun &run) {
  prepareDisposal(run);
  for (Line &line : readLines(run, {"source", "wildcard", "exclude", "archive"})) {
    if (!run.flag("fromRows"))
      line[3] = joinPath(parentFolder(localPath(line[3])),
                         stampedName(baseName(localPath(line[3])), run.settings["stamp"]));
    if (line[0].empty() || line[3].empty())
      run.log(LogLevel::Error, "A line names no source or no archive, and is skipped.");
    else
      zipOne(run, line);
  }
  return true;
}

} // namespace

KTRC_ENTRY(zip_pack, zipFiles);

} // namespace ktrc
