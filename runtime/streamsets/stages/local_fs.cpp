// Local FS, and the error stage that writes files.
//
// An open file is named `_tmp_PREFIX_UUID.SIZE`, where SIZE counts the bytes of whole batches, and is locked.
// A run that finds one unlocked knows that its writer was killed, cuts it to that size and publishes it.
#include "runtime/io/file_operations.h"
#include "runtime/io/folder.h"
#include "runtime/io/path.h"
#include "runtime/streamsets/formats.h"
#include "runtime/streamsets/stage.h"
#include "runtime/time/time_zone.h"

#include <charconv>
#include <map>

#include <fcntl.h>
#include <fnmatch.h>
#include <glob.h>
#include <sys/file.h>
#include <unistd.h>

namespace ktrc::streamsets {
namespace {

constexpr Str temporaryMark = "_tmp_";

class OpenFile {
public:
  /// `name` is PREFIX_UUID.
  OpenFile(const Format &format, std::string folder, std::string name, uint64_t size, int flags)
      : generator(format), size(size), format(format), folder(std::move(folder)), name(std::move(name)),
        descriptor(::open(temporaryPath().c_str(), O_WRONLY | O_CLOEXEC | O_NOFOLLOW | flags, 0666)) {
    if (descriptor < 0)
      failWithErrno("write", temporaryPath());
  }
  OpenFile(const OpenFile &) = delete;
  ~OpenFile() { ::close(descriptor); }

  bool lock() const { return flock(descriptor, LOCK_EX | LOCK_NB) == 0; }

  void store(bool isDurable) {
    if (pending.empty())
      return;
    std::string before = temporaryPath();
    for (size_t done = 0; done < pending.size();) {
      ssize_t written =
          pwrite(descriptor, &pending[done], pending.size() - done, static_cast<off_t>(size + done));
      if (written < 0 && errno != EINTR)
        failWithErrno("write", before);
      done += std::max<ssize_t>(written, 0);
    }
    if (isDurable && fdatasync(descriptor) != 0)
      failWithErrno("write", before);
    size += pending.size();
    pending.clear();
    moveFile(before, temporaryPath());
    if (isDurable)
      syncToDisk(folder);
  }

  /// Drops whatever was not stored.
  void publish(Str suffix) {
    std::string path = temporaryPath();
    if (size == 0)
      return deleteFile(path);
    Arena arena;
    Str ending = format.encoding.encodePiece(arena, arena.copy(RecordGenerator::ending(format)));
    if (ftruncate(descriptor, static_cast<off_t>(size)) != 0 ||
        pwrite(descriptor, ending.data(), ending.size(), static_cast<off_t>(size)) != std::ssize(ending))
      failWithErrno("write", path);
    moveFile(path, joinPath(folder, fmt::format("{}{}{}", name, suffix.empty() ? "" : ".", suffix)));
  }

  RecordGenerator generator;
  std::string pending;
  uint64_t size;
  int64_t records = 0;
  int64_t openedMillis = currentMillis();
  int64_t usedMillis = 0;

private:
  std::string temporaryPath() const {
    return joinPath(folder, fmt::format("{}{}.{}", temporaryMark, name, size));
  }

  const Format &format;
  std::string folder;
  std::string name;
  int descriptor;
};

class LocalFs final : public Stage {
public:
  using Stage::Stage;

  Order order() const override { return Order::Exclusive; }

  /// The origin may have moved past what is stored, so that is published even after a failure.
  void close(Outcome outcome) override {
    for (auto &[folder, file] : files)
      try {
        file.publish(suffix);
      } catch (const Error &error) {
        if (outcome == Outcome::Keep)
          throw;
        step.log(LogLevel::Error, error.message);
      }
    files.clear();
  }

private:
  using Files = std::map<std::string, OpenFile, std::less<>>;

  void prepare() override {
    format.emplace(settings, *step.scope);
    folderTemplate.emplace(expression(settings["dirPathTemplate"]));
    prefix = text("uniquePrefix");
    suffix = text("fileNameSuffix");
    if (!(zone = TimeZone::find(text("timeZoneID"))))
      fail("there is no time zone `{}`", text("timeZoneID"));
    mostRecords = integer("maxRecordsPerFile");
    mostBytes = integer("maxFileSize") << 20;
    idleMillis = integer("idleTimeout") * 1000;
    rotationMillis = integer("rotationIntervalSecs") * 1000;

    folderPattern = folderTemplate->pattern();
    if (!flag("skipOldTempFileRecovery"))
      recoverAll();
  }

  void recoverAll() {
    glob_t found{};
    glob(folderPattern.c_str(), GLOB_ONLYDIR, nullptr, &found);
    std::vector<std::string> folders(found.gl_pathv, found.gl_pathv + found.gl_pathc);
    globfree(&found);
    if (folderTemplate->varies() == Varies::Never)
      folders = {localPath(text("dirPathTemplate"))};
    for (const std::string &folder : folders)
      recover(normalisePath(folder));
  }

  void recover(const std::string &folder) const {
    constexpr size_t uuidSize = 36;
    std::string start = fmt::format("{}{}_", temporaryMark, prefix);
    if (isFolder(folder))
      walkFolder(folder, Descend::No, [&](const FolderItem &item) {
        size_t dot = start.size() + uuidSize;
        uint64_t size = 0;
        if (!item.name.starts_with(start) || item.name.size() <= dot + 1 || item.name[dot] != '.' ||
            std::from_chars(&item.name[dot + 1], item.name.end(), size).ptr != item.name.end())
          return;
        OpenFile file(*format, folder,
                      std::string(item.name.substr(temporaryMark.size(), dot - temporaryMark.size())), size,
                      0);
        if (!file.lock())
          return;
        file.publish(suffix);
        step.log(LogLevel::Basic, fmt::format("Recovered {}, which an earlier run left open", item.path));
      });
  }

  Files::iterator fileIn(Str name) {
    if (auto found = files.find(name); found != files.end())
      return found;
    std::string folder = localPath(name);
    createFolders(folder);
    auto opened = files
                      .try_emplace(std::string(name), *format, folder,
                                   fmt::format("{}_{}", prefix, randomUuid()), 0, O_CREAT | O_EXCL)
                      .first;
    opened->second.lock();
    opened->second.pending = format->encoding.byteOrderMark();
    return opened;
  }

  Str folderFor(const Subject &subject) const {
    Str folder = textOf(subject.arena, folderTemplate->evaluate(subject));
    // The search for files that a killed run left open relies on this too.
    if (folderTemplate->varies() == Varies::WithRecord &&
        (fnmatch(folderPattern.c_str(), std::string(folder).c_str(), FNM_PATHNAME | FNM_PERIOD) != 0 ||
         folder.find_first_of(Str("\\\0", 2)) != Str::npos || folder.empty()))
      fail("the folder `{}` is refused: a field may give one folder's name, with no slash or leading dot",
           folder);
    return folder;
  }

  void processBatch(Work &work, std::span<const Record *const> records) override {
    Subject subject{work.context.arena, nullptr, zone, currentMillis()};
    Str folder;
    for (const Record *record : records) {
      subject.record = record;
      if ((folder.empty() || folderTemplate->varies() == Varies::WithRecord) &&
          !attempt(work, *record, [&] { folder = folderFor(subject); }))
        continue;
      auto entry = fileIn(folder);
      OpenFile &file = entry->second;
      if (!attempt(work, *record, [&] { file.pending += file.generator.generate(subject.arena, *record); }))
        continue;
      work.count(Counter::Output);
      file.usedMillis = subject.now;
      if (++file.records == mostRecords || (mostBytes > 0 && file.size + file.pending.size() >= mostBytes))
        finish(work, entry);
    }
  }

  Files::iterator finish(Work &work, Files::iterator entry) {
    entry->second.store(bool(batchStateOf(work).commit));
    entry->second.publish(suffix);
    return files.erase(entry);
  }

  void endBatch(Work &work) override {
    int64_t now = currentMillis();
    for (auto entry = files.begin(); entry != files.end();) {
      OpenFile &file = entry->second;
      file.store(bool(batchStateOf(work).commit));
      bool isOver = (idleMillis > 0 && now - file.usedMillis >= idleMillis) ||
                    (rotationMillis > 0 && now - file.openedMillis >= rotationMillis) ||
                    (folderTemplate->varies() == Varies::WithTime &&
                     entry->first != folderFor({work.context.arena, nullptr, zone, now}));
      entry = isOver ? finish(work, entry) : std::next(entry);
    }
  }

  std::optional<Format> format;
  std::optional<Expression> folderTemplate;
  std::string folderPattern;
  Str prefix;
  Str suffix;
  const TimeZone *zone = nullptr;
  int64_t mostRecords = 0;
  uint64_t mostBytes = 0;
  int64_t idleMillis = 0;
  int64_t rotationMillis = 0;
  /// By folder, as the template gives it.
  Files files;
};

} // namespace

KTRC_OPERATOR(sdc_local_fs, LocalFs);

} // namespace ktrc::streamsets
