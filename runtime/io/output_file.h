// Writes a file so that a failed or killed run leaves the previous one whole.
//
// The bytes go to NAME.<unique>.partial, which `publish` renames and the destructor otherwise removes. The
// old file's mode is kept and links are followed. Appends, pipes and devices are written in place. Every
// failure throws and names the file.
#pragma once

#include "runtime/io/input_file.h"

#include <string_view>

namespace ktrc {

struct OutputOptions {
  bool append = false;
  Compression compression = Compression::None;
  /// The name of a zip's only entry.
  std::string entryName;
  /// The file is mere lines, so other such writers may add theirs meanwhile. Otherwise that is an error.
  bool isShared = false;
};

class OutputFile {
public:
  /// Takes a path of this machine (see path.h), in a folder that exists.
  explicit OutputFile(std::string path, const OutputOptions &options = {});
  OutputFile(const OutputFile &) = delete;
  ~OutputFile();

  /// Small pieces are buffered; large ones go straight to the file.
  void write(std::string_view bytes);
  void flush();
  /// Gives up the descriptor and the buffer until the next write, so that many files may be under way.
  void suspend();
  /// Writes all that remains and closes the file, still under its temporary name. Nothing may follow.
  void finish();
  /// Finishes the file and gives it its name.
  void publish();

  const std::string &path() const { return name; }
  /// Where the file that this one replaces can be read. An earlier step may have yet to publish it.
  std::string previousPath() const;

private:
  class Deflater;
  class Draft;

  void openDescriptor();
  void store(std::string_view bytes);
  void writeThrough(std::string_view bytes);
  void closeDescriptor();

  std::string name;
  /// The name with its links followed. Empty for a pipe or device, which stays open.
  std::string target;
  /// Null when writing in place.
  std::shared_ptr<Draft> draft;
  int descriptor = -1;
  bool isFinished = false;
  std::string buffer;
  std::unique_ptr<Deflater> deflater;
};

} // namespace ktrc
