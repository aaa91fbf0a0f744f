#include "runtime/files/record_writer.h"

#include "runtime/io/path.h"
#include "runtime/io/time_stamp.h"

namespace ktrc {

void RecordWriter::open() {
  encoding = Encoding::named(expanded("encoding"));
  splitEvery = std::max(0LL, atoll(expanded("split_every").c_str()));
  around = frame();
  stem = expanded("name");
  if (stem.empty() && !settings["standard_output"].flag())
    fail("the file name is empty");
  stem += timeStamp(settings["time_mask"].text()) + settings["name_suffix"].text();
  if (!settings["wait_for_row"].flag())
    startFile();
}

void RecordWriter::startFile() {
  std::string path = "/dev/stdout";
  OutputOptions options = {settings["append"].flag()};
  if (!settings["standard_output"].flag()) {
    std::string name = stem + partSuffix(std::ssize(files)), extension = expanded("extension");
    path = localPath(extension.empty() ? name : name + "." + extension);
    if (settings["zip"].flag()) {
      options = {false, Compression::Zip, std::string(baseName(path))};
      path = localPath(name + ".zip");
    }
    if (settings["create_folder"].flag())
      createParentFolders(path);
    if (settings["add_to_result"].flag())
      step.scope->addResultFile(path, step.name, "This file was created with an output step");
  }
  needsMark = !options.append || !pathExists(path);
  files.emplace_back(path, options);
  isOpen = true;
  recordsInFile = 0;
}

void RecordWriter::write(Str text) {
  if (std::exchange(needsMark, false))
    files.back().write(encoding.byteOrderMark());
  if (!text.empty())
    files.back().write(encoding.encodePiece(encoded, text));
  encoded.reset();
}

void RecordWriter::endFile() {
  if (recordsInFile > 0 || around.surroundsNothing)
    write(encoded.copy((recordsInFile > 0 ? "" : around.opening) + around.closing));
  files.back().finish();
  isOpen = false;
}

void RecordWriter::consume(Work &work, size_t, const Batch &rows) {
  // Records that lie end to end, as most do, are written as one.
  Str run;
  for (size_t i = 0; i < rows.size; ++i) {
    work.context.origin = rows.origins[i];
    Str record = rows.row(i)->text();
    if (!isOpen)
      startFile();
    if (recordsInFile++ == 0) {
      write(encoded.copy(around.opening));
      record.remove_prefix(around.separatorSize);
    }
    if (record.data() == run.end())
      run = {run.begin(), record.end()};
    else
      write(std::exchange(run, record));
    if (recordsInFile == splitEvery) {
      write(std::exchange(run, {}));
      endFile();
    }
  }
  write(run);
}

bool RecordWriter::produce(Work &) {
  if (isOpen)
    endFile();
  return false;
}

void RecordWriter::close(Outcome outcome) {
  if (outcome == Outcome::Keep) {
    if (isOpen)
      endFile();
    for (OutputFile &file : files)
      file.publish();
  }
  files.clear();
}

} // namespace ktrc
