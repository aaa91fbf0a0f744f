#include "runtime/streamsets/offset_file.h"

#include "runtime/base/error.h"
#include "runtime/io/file_operations.h"
#include "runtime/io/output_file.h"
#include "runtime/io/path.h"
#include "runtime/streamsets/formats.h"

namespace ktrc::streamsets {

constexpr int64_t formatVersion = 1;

std::optional<Offset> readOffset(const std::string &path) try {
  if (!pathExists(path))
    return std::nullopt;
  Arena arena;
  std::string bytes = readFile(path);
  Field root = parseJson(arena, bytes);
  auto member = [&](Str name, FieldType type) {
    const Field *field = root.find(name);
    if (!field || field->isNull)
      fail("it lacks `{}`", name);
    return converted(arena, *field, type);
  };
  if (int64_t version = member("version", FieldType::Long).integer; version != formatVersion)
    fail("its format is version {}, and this executable knows only version {}", version, formatVersion);
  return Offset{std::string(member("folder", FieldType::String).text()),
                std::string(member("file", FieldType::String).text()),
                member("modified", FieldType::Long).integer, member("records", FieldType::Long).integer,
                member("finished", FieldType::Boolean).integer != 0};
} catch (const Error &error) {
  fail("cannot use the offset file {}: {}. Delete it to read all files again", path, error.message);
}

void writeOffset(const std::string &path, const Offset &offset) {
  Arena arena;
  auto quoted = [&](Str text) {
    TextBuilder out = TextBuilder::start(arena, text.size());
    appendJsonString(arena, out, text);
    return out.finish(arena);
  };
  std::string draft = path + ".new";
  OutputFile file(draft);
  file.write(fmt::format(R"({{"version":{},"folder":{},"file":{},"modified":{},"records":{},"finished":{}}})"
                         "\n",
                         formatVersion, quoted(offset.folder), quoted(offset.file), offset.modifiedMillis,
                         offset.records, offset.isFinished));
  file.publish();
  syncToDisk(draft);
  moveFile(draft, path);
}

} // namespace ktrc::streamsets
