// The operator `text.match_files`: the names of the files that Text file input reads, for `text.read`.
//
// They come from the setting `files`, or from the first field of each input row, where a folder stands for
// all the files below it. Being apart from the reader, it keeps regular expressions out of executables that
// need none.
#include "runtime/engine/operator.h"
#include "runtime/io/archive.h"
#include "runtime/io/file_list.h"
#include "runtime/io/output_file.h"
#include "runtime/io/path.h"
#include "runtime/io/time_stamp.h"
#include "runtime/io/wildcard.h"

namespace ktrc {
namespace {

/// As FileList::add, but a name may lead into an archive.
void addFiles(FileList &list, const FileSelection &selection) {
  std::optional<ArchiveAddress> address = ArchiveAddress::parse(selection.name);
  if (!address)
    return list.add(selection);
  size_t before = list.files.size();
  if (pathExists(address->path) && address->compression == Compression::Gzip) {
    list.files.push_back(address->text());
  } else if (pathExists(address->path)) {
    Wildcard wildcard(selection.wildcard, selection.excludeWildcard);
    std::string folder = address->entry.empty() ? "" : address->entry + "/";
    for (const ZipEntry &entry : listZip(address->path)) {
      bool isInside =
          entry.name.starts_with(folder) &&
          (selection.includeSubfolders || entry.name.find('/', folder.size()) == std::string::npos);
      if (entry.name == address->entry || (isInside && wildcard.selects(baseName(entry.name))))
        list.files.push_back(ArchiveAddress{Compression::Zip, address->path, entry.name}.text());
    }
  }
  if (list.files.size() == before && selection.required)
    list.missing.push_back(address->text());
}

class FileMatcher final : public Operator {
public:
  using Operator::Operator;

  void open() override {
    for (const FileSelection &selection : expandSelections(settings["files"], step.variables))
      addFiles(listed, selection);
    if (!listed.missing.empty() && !settings["ignore_missing"].flag())
      listed.requireAll();
  }

  void consume(Work &work, size_t, const Batch &rows) override {
    for (size_t row = 0; row < rows.size; ++row) {
      work.context.origin = rows.origins[row];
      std::string name = step.variables.expand(rows.row(row)->text());
      FileList found;
      addFiles(found, {.name = name, .wildcard = ".*", .includeSubfolders = true});
      // The reader reports a file that is not there.
      if (found.files.empty() && (ArchiveAddress::parse(name) || !isFolder(localPath(name))))
        found.files.push_back(name);
      for (const std::string &path : found.files)
        carry(emit(work, path), 0, rows.row(row), 0);
    }
  }

  bool produce(Work &work) override {
    if (std::exchange(hasProduced, true))
      return false;
    if (!settings["ignore_missing"].flag())
      listed.requireAll();
    for (const std::string &path : listed.missing)
      report(path, "This file does not exist");
    for (const std::string &path : listed.inaccessible)
      report(path, "This file was not accessible");
    for (const std::string &path : listed.files)
      emit(work, path);
    return !listed.files.empty();
  }

private:
  static Value *emit(Work &work, std::string_view name) {
    Value *row = work.output().append(work.context.origin);
    row[0] = Value::ofText(work.context.arena.copy(name));
    return row;
  }

  void report(const std::string &path, std::string_view problem) const {
    step.log(LogLevel::Basic, fmt::format("WARNING: skipping '{}'. {}", path, problem));
    const Attr &where = settings["missing_report"];
    if (!where.isSet())
      return;
    std::string name = joinPath(localPath(step.variables.expand(where["folder"].text())), baseName(path)) +
                       timeStamp(where["time_mask"].text()) + where["suffix"].text();
    createParentFolders(name);
    OutputFile file(name);
    file.write(fmt::format("{}\n", problem));
    file.publish();
    step.scope->addResultFile(name, step.name);
  }

  FileList listed;
  bool hasProduced = false;
};

} // namespace

KTRC_OPERATOR(text_match_files, FileMatcher);

} // namespace ktrc
