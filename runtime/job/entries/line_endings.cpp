// Converts files between DOS and Unix line endings, in place.
#include "runtime/base/ascii.h"
#include "runtime/io/file_pieces.h"
#include "runtime/io/output_file.h"
#include "runtime/job/file_work.h"

namespace ktrc {

static void forEachByte(const std::string &path, FunctionRef<void(char previous, char byte)> visit) {
  char previous = '\0';
  forEachPiece(path, [&](std::string_view piece) {
    for (char byte : piece)
      visit(std::exchange(previous, byte), byte);
  });
}

/// Whether every CR and every LF is part of a pair.
static bool isDosText(const std::string &path) {
  bool isDos = true;
  forEachByte(path, [&](char previous, char byte) { isDos &= (previous == '\r') == (byte == '\n'); });
  return isDos;
}

static void convert(const std::string &path, const std::string &direction) {
  bool toUnix = direction == "dostounix" || (direction != "unixtodos" && isDosText(path));
  OutputFile out(path);
  // A CR is held back until the next byte shows whether it ends a line.
  bool holdsReturn = false;
  forEachByte(path, [&](char previous, char byte) {
    if (byte == '\n' ? !toUnix : previous == '\r')
      out.write("\r");
    if (!(holdsReturn = byte == '\r'))
      out.write({&byte, 1});
  });
  if (holdsReturn)
    out.write("\r");
  out.publish();
}

static bool convertLineEndings(EntryRun &run) {
  return treatEachFile(run, readLines(run, {"name", "wildcard", "direction"}),
                       [](const std::string &path, const Line &line) { convert(path, asciiLower(line[2])); });
}
KTRC_ENTRY(files_convert_line_endings, convertLineEndings);

} // namespace ktrc
