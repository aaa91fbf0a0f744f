// Kettle's functions on files and programs. Most do nothing, or give 0, false or null, for a missing file.
#include "runtime/base/builtin.h"
#include "runtime/encoding/encoding.h"
#include "runtime/engine/step_run.h"
#include "runtime/io/file_operations.h"
#include "runtime/io/folder.h"
#include "runtime/io/output_file.h"
#include "runtime/io/path.h"
#include "runtime/io/process.h"
#include "runtime/javascript/kettle/masks.h"

#include <fcntl.h>
#include <sys/stat.h>

namespace ktrc::javascript {

using Name = std::optional<Str>;

static std::string pathOf(Name name) {
  if (!name)
    fail("the file name is null or undefined");
  return localPath(*name);
}

static bool isPlainFile(const std::string &path) { return pathExists(path) && !isFolder(path); }

static bool namesFile(Name name) { return name != "" && isPlainFile(pathOf(name)); }
static bool namesFolder(Name name) { return name != "" && isFolder(pathOf(name)); }
static int64_t fileSize(Name name) {
  std::optional<FileStatus> status = statusOf(pathOf(name));
  return status && !status->isFolder ? status->size : 0;
}
KTRC_BUILTIN(kettle_is_file, namesFile, Reads);
KTRC_BUILTIN(kettle_is_folder, namesFolder, Reads);
KTRC_BUILTIN(kettle_file_size, fileSize, Reads);

template <std::string_view (*part)(std::string_view)>
static std::optional<Str> partOfPath(Context &context, Name name) {
  std::string path = pathOf(name);
  return pathExists(path) ? std::optional(context.arena.copy(part(path))) : std::nullopt;
}
KTRC_BUILTIN(kettle_short_filename, partOfPath<baseName>, Reads);
KTRC_BUILTIN(kettle_file_extension, partOfPath<extensionOf>, Reads);
KTRC_BUILTIN(kettle_parent_folder, partOfPath<parentFolder>, Reads);

static std::optional<Str> lastModified(Context &context, Name name, std::optional<Str> mask) {
  std::optional<FileStatus> status = statusOf(pathOf(name));
  if (!status)
    return std::nullopt;
  DateFormat format(mask.value_or("yyyy-MM-dd"), Locale::byDefault(), TimeZone::byDefault(), true);
  return formatDate(context, format, {status->modifiedMillis});
}
KTRC_BUILTIN(kettle_last_modified, lastModified, Reads);

static Str loadEncoded(Context &context, Str name, std::optional<Str> encodingName) {
  std::string path = localPath(name);
  Encoding encoding = Encoding::named(encodingName.value_or(""));
  Str bytes = context.arena.copy(readFile(path));
  try {
    return encoding.decodeChecked(context.arena, bytes);
  } catch (const Error &error) {
    fail("{}: {}", path, error.message);
  }
}
static Str load(Context &context, Str name) { return loadEncoded(context, name, std::nullopt); }
KTRC_BUILTIN(kettle_load_file, load, Reads);
KTRC_BUILTIN(kettle_load_encoded_file, loadEncoded, Reads);

static void appendBytes(const std::string &path, std::string_view bytes) {
  OutputFile file(path, {.append = true, .isShared = true});
  file.write(bytes);
  file.publish();
}

/// Kettle writes the low byte of each character, which is right for ISO-8859-1 and garbles all beyond it.
static void appendToFile(Context &context, Name name, std::optional<Str> text) {
  if (!text)
    fail("appendToFile: the text is null or undefined");
  Encoding latin = Encoding::named("ISO-8859-1");
  std::string_view bytes = latin.encode(context.arena, *text);
  if (latin.decode(context.arena, bytes) != *text)
    fail("appendToFile writes ISO-8859-1, which cannot hold `{}`; use a java.io.FileWriter", *text);
  appendBytes(pathOf(name), bytes);
}
KTRC_BUILTIN(kettle_append_to_file, appendToFile, Outside);

static void touch(Name name) {
  std::string path = pathOf(name);
  if (!pathExists(path))
    appendBytes(path, {});
  else if (utimensat(AT_FDCWD, path.c_str(), nullptr, 0) != 0)
    failWithErrno("touch", path);
}
static void removeFile(Name name) {
  if (std::string path = pathOf(name); isPlainFile(path))
    deleteFile(path);
}
static void createFolder(Name name) {
  if (std::string path = pathOf(name); !pathExists(path))
    createFolders(path);
}
KTRC_BUILTIN(kettle_touch, touch, Outside);
KTRC_BUILTIN(kettle_delete_file, removeFile, Outside);
KTRC_BUILTIN(kettle_create_folder, createFolder, Outside);

template <void (*transfer)(const std::string &, const std::string &)>
static void transferFile(Name from, Name to, bool overwrites) {
  std::string source = pathOf(from), target = pathOf(to);
  if (!isPlainFile(source) || (pathExists(target) && (!overwrites || isSameFile(source, target))))
    return;
  createParentFolders(target);
  transfer(source, target);
}
KTRC_BUILTIN(kettle_copy_file, transferFile<copyFile>, Outside);
KTRC_BUILTIN(kettle_move_file, transferFile<moveFile>, Outside);

/// As in Java, blanks separate the words and no shell reads them. Gives the lines of the output, joined.
static Str execProcess(Context &context, const StepRun &step, std::optional<Str> line) {
  constexpr std::string_view blanks = " \t\n\r\f";
  Command command;
  Str rest = line.value_or("");
  for (size_t start; (start = rest.find_first_not_of(blanks)) != Str::npos;) {
    size_t end = std::min(rest.find_first_of(blanks, start), rest.size());
    command.words.emplace_back(rest.substr(start, end - start));
    rest.remove_prefix(end);
  }
  if (command.words.empty())
    fail("execProcess: the command is empty");
  std::string output;
  runCommand(
      command, [&](bool isStderr, std::string_view text) { output += isStderr ? "" : text; },
      [&] { return step.scope->isStopped(); });
  return Encoding::named({}).decodeChecked(context.arena, context.arena.copy(output));
}
KTRC_BUILTIN(kettle_exec_process, execProcess, Outside);

} // namespace ktrc::javascript
