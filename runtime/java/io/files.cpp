// File, which travels as its path, and the reading and writing of text files.
#include "runtime/io/folder.h"
#include "runtime/io/output_file.h"
#include "runtime/io/path.h"
#include "runtime/java/io/writer.h"
#include "runtime/java/lang/charsets.h"
#include "runtime/java/support.h"

#include <sys/stat.h>
#include <unistd.h>

namespace ktrc::java {

constexpr Str notFound = "java.io.FileNotFoundException";
constexpr Str ioException = "java.io.IOException";

static std::string localPathOf(Str file) { return file.empty() ? std::string() : localPath(file); }

/// Without doubled and final slashes.
static Str fileNamed(Context &context, std::optional<Str> parent, Str name) noexcept {
  std::string path;
  for (char c : parent ? fmt::format("{}/{}", *parent, name) : std::string(name))
    if (c != '/' || !path.ends_with('/'))
      path += c;
  return context.arena.copy(Str(path).substr(0, path.size() - (path.size() > 1 && path.ends_with('/'))));
}
static Str nameOf(Str file) noexcept { return baseName(file); }
static std::optional<Str> parentOf(Str file) noexcept {
  size_t slash = file.rfind('/');
  return slash == file.npos || file == "/" ? std::nullopt : std::optional(file.substr(0, slash ? slash : 1));
}
static Str absolutePath(Context &context, Str file) {
  return context.arena.copy(localPath(file.empty() ? "." : file));
}
KTRC_BUILTIN(java_file, fileNamed, Pure);
KTRC_BUILTIN(java_file_name, nameOf, Pure);
KTRC_BUILTIN(java_file_parent, parentOf, Pure);
KTRC_BUILTIN(java_file_absolute, absolutePath, PerRun);

/// Null if the file does not exist.
static std::optional<bool> isDirectory(Str file) {
  std::optional<FileStatus> status = statusOf(localPathOf(file));
  return status ? std::optional(status->isFolder) : std::nullopt;
}
template <int64_t FileStatus::*fact>
static int64_t factOf(Str file) {
  return statusOf(localPathOf(file)).value_or(FileStatus()).*fact;
}
static bool allows(Str file, int64_t mode) {
  return access(localPathOf(file).c_str(), static_cast<int>(mode)) == 0;
}
static ScriptArray *list(Context &context, Str file, bool asFiles) {
  if (!isDirectory(file).value_or(false) || !allows(file, R_OK))
    return nullptr;
  ScriptArray &items = makeObjectArray(context, asFiles ? "java.io.File[]" : "java.lang.String[]");
  walkFolder(localPathOf(file), Descend::No, [&](const FolderItem &item) {
    Str path = fileNamed(context, asFiles ? std::optional(file) : std::nullopt, item.name);
    items.push(context, valueOf(box(context, Value::ofText(path), Type::String,
                                    asFiles ? "java.io.File" : "java.lang.String")));
  });
  return &items;
}
KTRC_BUILTIN(java_file_is_directory, isDirectory, Reads);
KTRC_BUILTIN(java_file_length, factOf<&FileStatus::size>, Reads);
KTRC_BUILTIN(java_file_modified, factOf<&FileStatus::modifiedMillis>, Reads);
KTRC_BUILTIN(java_file_allows, allows, Reads);
KTRC_BUILTIN(java_file_list, list, Reads);

static bool makeFolder(Context &context, Str file, bool withParents) {
  if (std::optional<Str> parent = parentOf(absolutePath(context, file));
      withParents && parent && !isDirectory(*parent))
    makeFolder(context, *parent, true);
  return mkdir(localPathOf(file).c_str(), 0777) == 0;
}
static bool removeFile(Str file) { return std::remove(localPathOf(file).c_str()) == 0; }
static bool renameFile(Str file, Str target) {
  return std::rename(localPathOf(file).c_str(), localPathOf(target).c_str()) == 0;
}
static bool createFile(Str file) {
  if (isDirectory(file))
    return false;
  throwingAs(ioException, [&] { OutputFile(localPathOf(file)).publish(); });
  return true;
}
KTRC_BUILTIN(java_file_make_folder, makeFolder, Outside);
KTRC_BUILTIN(java_file_delete, removeFile, Outside);
KTRC_BUILTIN(java_file_rename, renameFile, Outside);
KTRC_BUILTIN(java_file_create, createFile, Outside);

namespace {

/// Writes in place, since the script decides when the file is complete. Each write goes out at once, so a
/// script that forgets to close loses nothing.
struct FileWriter final : Managed<FileWriter, FileSink> {
  FileWriter(std::string path, Encoding encoding)
      : file(std::make_unique<OutputFile>(std::move(path), OutputOptions{.append = true, .isShared = true})),
        encoding(encoding) {}

  Str className() const override { return "java.io.FileWriter"; }
  void write(Context &context, Str text) override {
    if (!file)
      throwJava(ioException, "Stream closed");
    throwingAs(ioException, [&] {
      file->write(encoding.encodePiece(context.arena, text));
      file->flush();
    });
  }
  void flush(bool closes) override {
    if (closes && file)
      throwingAs(ioException, [&] { std::exchange(file, nullptr)->publish(); });
  }

  std::unique_ptr<OutputFile> file;
  Encoding encoding;
};

struct TextReader final : Managed<TextReader> {
  Str className() const override { return holdsBytes ? "java.io.FileInputStream" : "java.io.FileReader"; }
  void trace(Collector &collector) override { collector.visit(rest); }

  Str rest;
  bool holdsBytes = false;
};

} // namespace

static FileWriter &openWriter(Context &context, Str file, bool appends, Str charset) {
  Encoding encoding = encodingNamed(charset);
  std::string path = localPathOf(file);
  if (!appends && truncate(path.c_str(), 0) != 0 && errno != ENOENT && errno != EINVAL)
    throwingAs(notFound, [&] { failWithErrno("write", path); });
  auto &writer =
      throwingAs(notFound, [&]() -> auto & { return makeObject<FileWriter>(context, path, encoding); });
  writer.file->write(appends ? Str() : encoding.byteOrderMark());
  return writer;
}
static TextReader &readerOf(Context &context, Str text) noexcept {
  auto &reader = makeObject<TextReader>(context);
  reader.rest = kept(context, text);
  return reader;
}
static TextReader &openStream(Context &context, Str file) {
  if (isDirectory(file).value_or(true))
    throwJava(notFound, fmt::format("{} (No such file or directory)", file));
  std::string path = localPathOf(file);
  TextReader &stream =
      readerOf(context, context.arena.copy(throwingAs(ioException, [&] { return readFile(path); })));
  stream.holdsBytes = true;
  return stream;
}
static TextReader &decodeStream(Context &context, TextReader &stream, Str charset) {
  return readerOf(context,
                  encodingNamed(charset).decodeChecked(context.arena, std::exchange(stream.rest, {})));
}
static int64_t available(const TextReader &stream) noexcept { return std::ssize(stream.rest); }
static int64_t readByte(TextReader &stream) noexcept {
  if (stream.rest.empty())
    return -1;
  return static_cast<uint8_t>(std::exchange(stream.rest, stream.rest.substr(1)).front());
}
/// The target must be the caller's own, as for `java.bytes_set`.
static int64_t readBytes(TextReader &stream, Bytes target) noexcept {
  size_t count = stream.rest.copy(const_cast<char *>(target.view.data()), target.view.size());
  stream.rest.remove_prefix(count);
  return count == 0 && !target.view.empty() ? -1 : static_cast<int64_t>(count);
}
static std::optional<Str> readLine(TextReader &reader) noexcept {
  if (reader.rest.empty())
    return std::nullopt;
  Str line = reader.rest.substr(0, reader.rest.find_first_of("\r\n"));
  reader.rest.remove_prefix(line.size());
  reader.rest.remove_prefix(reader.rest.starts_with("\r\n") ? 2 : !reader.rest.empty());
  return line;
}
static bool isReady(const TextReader &reader) noexcept { return !reader.rest.empty(); }
KTRC_BUILTIN(java_open_writer, openWriter, Outside);
KTRC_BUILTIN(java_open_stream, openStream, Reads);
KTRC_BUILTIN(java_decode_stream, decodeStream, Mutates);
KTRC_BUILTIN(java_stream_available, available, Reads);
KTRC_BUILTIN(java_read_byte, readByte, Mutates);
KTRC_BUILTIN(java_read_bytes, readBytes, Mutates);
KTRC_BUILTIN(java_string_reader, readerOf, Reads);
KTRC_BUILTIN(java_read_line, readLine, Mutates);
KTRC_BUILTIN(java_reader_ready, isReady, Reads);

KTRC_JAVA_CLASS(File, "java.io.File : Comparable", String, R"(
  static String separator = '/'
  static char separatorChar = 47
  static String pathSeparator = ':'
  new(String) = java.file(null:String, $0)
  new(String?, String) = java.file($0, $1)
  new(File?, String) = java.file($0, $1)
  String getPath() = $0
  String getName() = java.file_name($0)
  String getParent() = java.file_parent($0)
  File getParentFile() = java.file_parent($0)
  String getAbsolutePath() = java.file_absolute($0)
  File getAbsoluteFile() = java.file_absolute($0)
  boolean isAbsolute() = string.starts_with($0, '/')
  boolean exists() = value.is_present(java.file_is_directory($0))
  boolean isDirectory() = value.or_else(java.file_is_directory($0), false)
  boolean isFile() = boolean.not(value.or_else(java.file_is_directory($0), true))
  boolean canRead() = java.file_allows($0, 4)
  boolean canWrite() = java.file_allows($0, 2)
  long length() = java.file_length($0)
  long lastModified() = java.file_modified($0)
  String[] list() = java.file_list($0, false)
  File[] listFiles() = java.file_list($0, true)
  boolean mkdir() = java.file_make_folder($0, false)
  boolean mkdirs() = java.file_make_folder($0, true)
  boolean delete() = java.file_delete($0)
  boolean renameTo(File) = java.file_rename($0, $1)
  boolean createNewFile() = java.file_create($0)
)");
KTRC_JAVA_CLASS(InputStream, "java.io.InputStream", Object, R"(
  int available() = java.stream_available($0)
  int read() = java.read_byte($0)
  int read(byte[]) = java.read_bytes($0, $1)
  void close() = $0
)");
KTRC_JAVA_CLASS(FileInputStream, "java.io.FileInputStream : InputStream", Object, R"(
  new(String) = java.open_stream($0)
  new(File) = java.open_stream($0)
)");
KTRC_JAVA_CLASS(Reader, "java.io.Reader", Object, R"(
  boolean ready() = java.reader_ready($0)
  void close() = $0
)");
// Wrapping makes no object, so each of these classes stands for the one that it extends here.
KTRC_JAVA_CLASS(BufferedReader, "java.io.BufferedReader : Reader", Object, R"(
  new(Reader) = $0
  new(Reader, int) = $0
  String readLine() = java.read_line($0)
)");
KTRC_JAVA_CLASS(StringReader, "java.io.StringReader : BufferedReader", Object,
                "new(String) = java.string_reader($0)");
KTRC_JAVA_CLASS(InputStreamReader, "java.io.InputStreamReader : BufferedReader", Object, R"(
  new(InputStream) = java.decode_stream($0, '')
  new(InputStream, String) = java.decode_stream($0, $1)
  new(InputStream, Charset) = java.decode_stream($0, $1)
)");
KTRC_JAVA_CLASS(FileReader, "java.io.FileReader : InputStreamReader", Object, R"(
  new(String) = java.decode_stream(java.open_stream($0), '')
  new(File) = java.decode_stream(java.open_stream($0), '')
)");
KTRC_JAVA_CLASS(FileOutputStream, "java.io.FileOutputStream", Object, R"(
  new(String) = struct.new($class, 's-', $0, false)
  new(String, boolean) = struct.new($class, 's-', $0, $1)
  new(File) = struct.new($class, 's-', $0, false)
  new(File, boolean) = struct.new($class, 's-', $0, $1)
  void close() = $0
)");
KTRC_JAVA_CLASS(OutputStreamWriter, "java.io.OutputStreamWriter : PrintWriter", Object, R"(
  new(FileOutputStream) = java.open_writer(struct.get:String($0, 0), struct.get:Boolean($0, 1), '')
  new(FileOutputStream, String) = java.open_writer(struct.get:String($0, 0), struct.get:Boolean($0, 1), $1)
  new(FileOutputStream, Charset) = java.open_writer(struct.get:String($0, 0), struct.get:Boolean($0, 1), $1)
)");
KTRC_JAVA_CLASS(FileWriter, "java.io.FileWriter : OutputStreamWriter", Object, R"(
  new(String) = java.open_writer($0, false, '')
  new(String, boolean) = java.open_writer($0, $1, '')
  new(File) = java.open_writer($0, false, '')
  new(File, boolean) = java.open_writer($0, $1, '')
)");

} // namespace ktrc::java
