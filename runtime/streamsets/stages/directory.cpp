// The Directory origin. It may read ahead, but its offset moves, and files are archived or deleted, only when
// a batch is committed.
#include "runtime/base/environment.h"
#include "runtime/engine/program.h"
#include "runtime/engine/sleep.h"
#include "runtime/io/file_operations.h"
#include "runtime/io/folder.h"
#include "runtime/io/input_file.h"
#include "runtime/io/path.h"
#include "runtime/io/wildcard.h"
#include "runtime/number/java_number.h"
#include "runtime/streamsets/formats.h"
#include "runtime/streamsets/offset_file.h"
#include "runtime/streamsets/stage.h"
#include "runtime/time/time_zone.h"

#include <algorithm>
#include <set>

#include <fnmatch.h>

namespace ktrc::streamsets {
namespace {

using enum FieldType;

class Directory final : public Origin {
public:
  using Origin::Origin;

private:
  void prepare() override {
    format.emplace(settings, *step.scope);
    folder = localPath(text("spoolDir"));
    if (!isFolder(folder) && !flag("allowLateDirectory"))
      fail("the folder {} does not exist", folder);
    pattern = text("filePattern");
    if (text("pathMatcherMode") == "REGEX")
      regex.emplace(pattern);
    else if (pattern.find('{') != Str::npos)
      fail("the file pattern `{}` has braces; write it as a regular expression", pattern);
    isByTime = text("useLastModified") == "TIMESTAMP";
    descend = descendIf(flag("processSubdirectories"));
    batchSize = std::max<int64_t>(integer("batchSize"), 1);
    patienceMillis = integer("poolingTimeoutSecs") * 1000;
    deletes = text("postProcessing") == "DELETE";
    if (text("postProcessing") == "ARCHIVE")
      archive = localPath(text("archiveDir"));
    if (!text("errorArchiveDir").empty())
      errorArchive = localPath(text("errorArchiveDir"));
    if (archive == folder || errorArchive == folder)
      fail("files cannot be archived in {}, from which they are read", folder);

    const std::string &source = step.scope->document->settings["path"].text();
    offsetPath = environment.properties.get(
        "KTRC_OFFSET_FILE",
        joinPath(environment.projectFolder, source.substr(0, source.rfind('.')) + ".offset"));
    if (std::optional<Offset> stored = readOffset(offsetPath)) {
      if (stored->folder != folder)
        fail("the offset file {} is for the folder {}, not {}. Delete it, or name another with --offset-file",
             offsetPath, stored->folder, folder);
      position = *stored;
    } else if (Str first = text("initialFileToProcess"); !first.empty()) {
      position = {folder, std::string(first),
                  statusOf(joinPath(folder, first)).value_or(FileStatus()).modifiedMillis};
    }
  }

  bool precedes(const Offset &a, const Offset &b) const {
    return isByTime && a.modifiedMillis != b.modifiedMillis ? a.modifiedMillis < b.modifiedMillis
                                                            : a.file < b.file;
  }

  void findFiles() {
    std::set<std::pair<std::string, int64_t>> present;
    if (isFolder(folder))
      walkFolder(folder, descend, [&](const FolderItem &item) {
        auto isWithin = [&](const std::string &other) {
          return other.starts_with(folder + "/") && item.path.starts_with(other + "/");
        };
        bool isMatch = regex ? regex->selects(item.name)
                             : fnmatch(pattern.c_str(), std::string(item.name).c_str(), 0) == 0;
        if (item.isFolder || !isMatch || isWithin(archive) || isWithin(errorArchive) ||
            item.path.starts_with(offsetPath))
          return;
        std::optional<FileStatus> status = statusOf(item.path);
        if (!status)
          return;
        Offset file{folder, std::string(item.relativePath), status->modifiedMillis};
        if (seen.contains(*present.emplace(file.file, file.modifiedMillis).first))
          return;
        if (file.file == position.file && file.modifiedMillis == position.modifiedMillis)
          file = position;
        if (position.file.empty() || !precedes(file, position)) {
          if (!file.isFinished)
            waiting.push_back(file);
        } else if (hasListed || deletes || !archive.empty()) {
          step.log(LogLevel::Minimal, fmt::format("WARNING: {} is not read, since it sorts before {}",
                                                  item.path, position.file));
        }
      });
    seen = std::move(present);
    hasListed = true;
    std::ranges::sort(waiting, [&](const Offset &a, const Offset &b) { return precedes(b, a); });
  }

  void sendEvent(Work &work, Str type, std::initializer_list<Member> members) const {
    Arena &arena = work.context.arena;
    emit(work, makeEvent(arena, type, 1, Field::ofMembers(arena, members, ListMap)), eventPort);
  }

  bool produceBatch(Work &work) override {
    if (!parser && waiting.empty())
      findFiles();
    if (parser || !waiting.empty()) {
      readBatch(work);
      idleSince = currentMillis();
      owesEndOfData = true;
    } else if (owesEndOfData && currentMillis() - idleSince >= patienceMillis) {
      owesEndOfData = false;
      sendEvent(work, "no-more-data",
                {{"record-count", Field::of(Long, total.records)},
                 {"error-count", Field::of(Long, total.errors)},
                 {"file-count", Field::of(Long, fileCount)}});
      total = {};
      fileCount = 0;
      batchStateOf(work).commit = [this](bool resetsOffset) {
        if (resetsOffset)
          resetOffset();
      };
    } else {
      sleepUnlessStopped(*step.scope, 200);
    }
    return true;
  }

  void readBatch(Work &work) {
    Arena &arena = work.context.arena;
    bool isNew = !parser, isBroken = false;
    if (isNew) {
      position = waiting.back();
      waiting.pop_back();
      inFile = {};
    }
    std::string path = joinPath(folder, position.file);
    Member pathMember = {"filepath", Field::ofText(arena.copy(path))};
    if (isNew)
      sendEvent(work, "new-file", {pathMember});
    // A file that cannot be read at all stops the run, so that the offset does not pass it.
    std::string bytes = isNew ? readFile(path) : "";
    try {
      if (isNew) {
        parser = std::make_shared<RecordParser>(*format, bytes);
        Arena skipped;
        for (int64_t i = 0; i < position.records && parser->next(skipped); ++i)
          skipped.reset();
      }
      readRecords(work, pathMember.value);
    } catch (const Error &error) {
      if (error.severity != Severity::Catchable || errorPolicy == "STOP_PIPELINE")
        throw Error(fmt::format("{}: {}", path, error.message), Severity::Fatal);
      // Kept for repair, or at least never deleted.
      isBroken = position.isFinished = true;
      ++inFile.errors;
      work.count(Counter::Errors);
      work.morsel.log(step, LogLevel::Error,
                      fmt::format("{}: {}. The file is given up after {} records", path, error.message,
                                  position.records));
    }
    // The records view the parser's text.
    arena.make<std::shared_ptr<RecordParser>>(parser);
    if (position.isFinished) {
      parser.reset();
      sendEvent(work, "finished-file",
                {pathMember,
                 {"record-count", Field::of(Long, inFile.records)},
                 {"error-count", Field::of(Long, inFile.errors)}});
      total = {total.records + inFile.records, total.errors + inFile.errors};
      ++fileCount;
    }
    batchStateOf(work).commit = [this, file = position, isBroken](bool resetsOffset) {
      if (file.isFinished)
        putAway(file, isBroken);
      resetsOffset ? resetOffset() : writeOffset(offsetPath, file);
    };
  }

  void readRecords(Work &work, Field path) {
    Arena &arena = work.context.arena;
    Member header[] = {{"file", path},
                       {"filename", Field::ofText(baseName(path.text()))},
                       {"mtime", Field::ofText(javaIntegerText(arena, position.modifiedMillis))},
                       {"baseDir", Field::ofText(arena.copy(folder))}};
    Field attributes = Field::ofMembers(arena, header);
    Str source = arena.copy(position.file);
    for (int64_t i = 0; i < batchSize && !position.isFinished; ++i) {
      std::optional<RecordParser::Parsed> parsed = parser->next(arena);
      if ((position.isFinished = !parsed))
        break;
      Record &record = arena.make<Record>(Record{
          .root = parsed->root, .attributes = attributes, .source = source, .number = ++position.records});
      work.count(Counter::Input);
      ++(parsed->problem.empty() ? inFile.records : inFile.errors);
      parsed->problem.empty() ? emit(work, record) : reject(work, record, parsed->problem);
    }
  }

  void putAway(const Offset &file, bool isBroken) const {
    std::string path = joinPath(folder, file.file);
    // One that has changed since holds records that were not read.
    if (statusOf(path).value_or(FileStatus()).modifiedMillis != file.modifiedMillis)
      return;
    if (const std::string &home = isBroken ? errorArchive : archive; !home.empty()) {
      std::string target = joinPath(home, file.file);
      createParentFolders(target);
      moveFile(path, pathExists(target) ? target + "." + randomUuid() : target);
    } else if (deletes && !isBroken) {
      deleteFile(path);
    }
  }

  void resetOffset() const {
    if (pathExists(offsetPath))
      deleteFile(offsetPath);
  }

  std::optional<Format> format;
  std::string folder, pattern, archive, errorArchive, offsetPath;
  std::optional<Wildcard> regex;
  Descend descend = Descend::No;
  bool isByTime = false;
  bool deletes = false;
  int64_t batchSize = 0;
  int64_t patienceMillis = 0;

  /// How far the origin has read, which may be ahead of the stored offset.
  Offset position;
  /// The files of the last listing, with their times.
  std::set<std::pair<std::string, int64_t>> seen;
  bool hasListed = false;
  /// The next is last.
  std::vector<Offset> waiting;
  std::shared_ptr<RecordParser> parser;

  struct Counts {
    int64_t records = 0;
    int64_t errors = 0;
  } inFile, total;
  int64_t fileCount = 0;
  int64_t idleSince = currentMillis();
  bool owesEndOfData = true;
};

} // namespace

KTRC_OPERATOR(sdc_directory, Directory);

} // namespace ktrc::streamsets
