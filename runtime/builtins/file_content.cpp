// The built-ins that read the file that a value names. `file.find` gives the local path that the others take.
#include "runtime/base/builtin.h"
#include "runtime/base/error.h"
#include "runtime/encoding/encoding.h"
#include "runtime/io/file_pieces.h"
#include "runtime/io/path.h"
#include "runtime/text/wtf8.h"

namespace ktrc {

/// Null for an empty name and a folder, and for a missing file unless it is required.
static std::optional<Str> findFile(Context &context, Str name, bool isRequired) {
  if (name.empty())
    return std::nullopt;
  std::string path = localPath(name);
  bool exists = pathExists(path);
  if (!exists && isRequired)
    fail("the file `{}` does not exist", path);
  return exists && !isFolder(path) ? std::optional(context.arena.copy(path)) : std::nullopt;
}

static Bytes content(Context &context, Str path) {
  TextBuilder bytes = TextBuilder::start(context.arena, 0);
  forEachPiece(path, [&](std::string_view piece) { bytes.append(context.arena, piece); });
  return {bytes.finish(context.arena)};
}

/// Kettle's guess from the first 4 KB. It is only ever a value for the user, and decodes nothing.
static Str likelyEncoding(Context &context, Str path) {
  constexpr size_t sampleSize = 4096;
  char buffer[sampleSize + overread];
  Str sample(buffer, InputFile(std::string(path)).read(buffer, sampleSize));
  auto guess = [&]() -> Str {
    if (sample.starts_with("\xFF\xFE"))
      return "UTF-16LE";
    if (sample.starts_with("\xFE\xFF"))
      return "UTF-16BE";
    if (isAscii(sample))
      return "US-ASCII";
    size_t end = sample.size();
    if (end == sampleSize)
      previousCodePoint(sample, end);
    return sample.starts_with("\xEF\xBB\xBF") || isValidUtf8(sample.substr(0, end))
               ? "UTF-8"
               : Encoding::named("").name();
  };
  return context.arena.copy(guess());
}

KTRC_BUILTIN(file_find, findFile, Reads);
KTRC_BUILTIN(file_content, content, Reads);
KTRC_BUILTIN(file_likely_encoding, likelyEncoding, Reads);

} // namespace ktrc
