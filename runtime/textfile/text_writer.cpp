// The operator `text.write`: puts finished lines into files, with their headers, footers and splits.
//
// A row holds a line in pieces, of which Strings are encoded and Binaries are written as they are. With
// `name_in_row`, the file's name comes first.
#include "runtime/base/ascii.h"
#include "runtime/base/environment.h"
#include "runtime/encoding/encoding.h"
#include "runtime/engine/operator.h"
#include "runtime/io/folder.h"
#include "runtime/io/output_file.h"
#include "runtime/io/path.h"
#include "runtime/io/time_stamp.h"
#include "runtime/textfile/line_style.h"

#include <map>

namespace ktrc {
namespace {

class TextWriter final : public Operator {
public:
  using Operator::Operator;

  void open() override {
    // Kettle reports this failure as one of the run, not of initialisation.
    try {
      encoding = Encoding::named(expanded("encoding"));
      makeHeader({});
      splitEvery = nameIsInRow ? 0 : std::max(0LL, atoll(expanded("split_every").c_str()));
      nameSuffix = timeStamp(settings["time_mask"].text()) + settings["name_suffix"].text();
      if (!settings["wait_for_row"].flag() && !nameIsInRow)
        select(pathFor(settings["name"].text()));
    } catch (const Error &error) {
      openFailure = error;
    }
  }

  Order order() const override { return Order::Exclusive; }

  void consume(Work &work, size_t, const Batch &rows) override {
    work.context.origin = rows.origins[0];
    if (openFailure)
      throw Error(*openFailure);
    if (!hasRows)
      makeHeader(work.morsel.steps);
    const std::vector<Type> &types = node.inputs[0].types;
    int64_t linesBefore = lines;
    for (size_t row = 0; row < rows.size;) {
      work.context.origin = rows.origins[row];
      const Value *cells = rows.row(row);
      prepareFor(cells);
      size_t count = 1;
      if (types.size() == 1) {
        count = std::min<size_t>(rows.size - row, linesUntilSplit());
        writeLines(cells, count, rows.width);
      } else {
        for (size_t piece = nameIsInRow; piece < types.size(); ++piece)
          types[piece] == Type::Binary ? current->file.write(cells[piece].text())
                                       : write(cells[piece].text());
      }
      row += count;
      lines += static_cast<int64_t>(count);
    }
    work.count(Counter::Output, lines - linesBefore);
    // Whoever follows a pipe or a growing file should not have to wait for a full buffer.
    if (!nameIsInRow)
      current->file.flush();
  }

  bool produce(Work &) override {
    if (openFailure)
      throw Error(*openFailure);
    int64_t linesBefore = lines;
    if (hasRows && settings["footer"].flag())
      writeHeader();
    std::string ending = expanded("ending");
    if (!current && !nameIsInRow && !ending.empty())
      select(pathFor(settings["name"].text()));
    if (current && !trimAscii(ending).empty()) {
      writeCopy(ending);
      ++lines;
    }
    step.counters[Counter::Output] += lines - linesBefore;
    for (auto &[path, target] : targets)
      target.file.finish();
    return false;
  }

  void close(Outcome outcome) override {
    for (auto &[path, target] : targets) {
      if (outcome == Outcome::Keep)
        target.file.publish();
      else if (settings["append"].flag())
        finishAfterFailure(target.file);
    }
    targets.clear();
  }

private:
  struct Target {
    Target(const std::string &path, const OutputOptions &options) : file(path, options) {}

    OutputFile file;
    bool needsHeader = false;
    bool needsMark = false;
    bool isActive = false;
  };

  /// With file names in rows, at most this many files hold a descriptor and a buffer.
  static constexpr size_t maxActive = 200;

  /// An append cannot be taken back, so it should at least hold every row before the failure, and be a whole
  /// gzip.
  void finishAfterFailure(OutputFile &file) const {
    try {
      file.finish();
    } catch (const Error &error) {
      step.log(LogLevel::Error, error.message);
    }
  }

  std::string dotExtension() const {
    std::string extension = expanded("extension");
    return extension.empty() ? "" : "." + extension;
  }

  std::string pathFor(std::string_view stem) const {
    if (settings["standard_output"].flag())
      return "/dev/stdout";
    if (stem.empty())
      fail("the file name is empty");
    std::string name = step.variables.expand(stem) + nameSuffix;
    if (splitEvery > 0)
      name += fmt::format("_{}", part);
    if (compression == Compression::Zip)
      return localPath(name + ".zip");
    return localPath(name + dotExtension() + (compression == Compression::Gzip ? ".gz" : ""));
  }

  Target &targetAt(const std::string &path) {
    if (auto found = targets.find(path); found != targets.end())
      return found->second;
    OutputOptions options = {
        .append = settings["append"].flag(), .compression = compression, .isShared = true};
    if (compression == Compression::Zip)
      options.entryName =
          std::string(baseName(path.substr(0, path.size() - strlen(".zip")))) + dotExtension();
    if (settings["create_folder"].flag())
      createParentFolders(path);
    std::optional<FileStatus> old = statusOf(path);
    bool continues = options.append && old;
    Target &target = targets.try_emplace(path, path, options).first->second;
    // When appending, Kettle writes a header only if the file is absent when its first row comes.
    target.needsHeader =
        settings["header"].flag() &&
        (!options.append ||
         (hasRows && !continues &&
          !environment.properties.isOn("KETTLE_COMPATIBILITY_TEXT_FILE_OUTPUT_APPEND_NO_HEADER")));
    target.needsMark = !continues || old->size == 0;
    if (settings["add_to_result"].flag())
      step.scope->addResultFile(path, step.name, "This file was created with a text file output step");
    return target;
  }

  void select(const std::string &path) { current = &targetAt(path); }

  void selectByName(Str name) {
    auto found = targetsByName.find(name);
    if (found == targetsByName.end())
      found = targetsByName.emplace(name, &targetAt(pathFor(name))).first;
    current = found->second;
    if (current->isActive)
      return;
    if (active.size() == maxActive) {
      for (Target *target : std::exchange(active, {})) {
        target->file.suspend();
        target->isActive = false;
      }
    }
    current->isActive = true;
    active.push_back(current);
  }

  /// Kettle counts headers and footers too, and begins a part whenever the count reaches a multiple.
  size_t linesUntilSplit() const {
    return splitEvery ? splitEvery - (lines + footerLines) % splitEvery : SIZE_MAX;
  }

  /// Makes `current` the file that the row goes to, with any header written.
  void prepareFor(const Value *row) {
    hasRows = true;
    if (nameIsInRow)
      selectByName(row[0].text());
    else if (!current)
      select(pathFor(settings["name"].text()));
    writeDueHeader();
    if (splitEvery == 0 || lines == 0 || (lines + footerLines) % splitEvery != 0)
      return;
    if (settings["footer"].flag())
      writeHeader();
    current->file.finish();
    ++part;
    select(pathFor(settings["name"].text()));
    writeDueHeader();
  }

  /// Once rows come, it is known which of the steps before have read none.
  void makeHeader(std::span<const StepRun> steps) {
    Attr columns = Attr::list();
    for (Attr column : settings["columns"].items()) {
      if (const Attr &maker = column["opposite_if_idle"];
          maker.isSet() && !steps.empty() && steps[maker.integer()].counters[Counter::Read] == 0)
        column.set("enclosed", !column["enclosed"].flag());
      columns.add(std::move(column));
    }
    LineStyle style(settings["style"], expanded("separator"), expanded("enclosure"));
    Arena arena;
    header = std::string(style.header(arena, columns)) + settings["line_end"].text();
  }

  void writeDueHeader() {
    if (std::exchange(current->needsHeader, false))
      writeHeader();
  }

  void writeHeader() {
    writeCopy(header);
    ++lines;
  }

  /// For text that may not be read past its end.
  void writeCopy(std::string_view text) {
    Arena padded;
    write(padded.copy(text));
  }

  void write(Str text) {
    if (std::exchange(current->needsMark, false))
      current->file.write(encoding.byteOrderMark());
    current->file.write(encoding.encodePiece(encoded, text));
    encoded.reset();
  }

  /// Lines that lie end to end, as most do, are written as one.
  void writeLines(const Value *cell, size_t count, size_t width) {
    const char *start = cell->data, *end = start;
    for (; count > 0; --count, cell += width) {
      if (cell->data != end) [[unlikely]] {
        write({start, end});
        start = cell->data;
      }
      end = cell->data + cell->size;
    }
    write({start, end});
  }

  const bool nameIsInRow = settings["name_in_row"].flag();
  const Compression compression = compressionNamed(settings["compression"].text());
  const int64_t footerLines = settings["footer"].flag();
  Encoding encoding = Encoding::utf8();
  std::string header;
  std::string nameSuffix;
  int64_t splitEvery = 0;
  std::optional<Error> openFailure;

  std::map<std::string, Target> targets;
  std::map<std::string, Target *, std::less<>> targetsByName;
  std::vector<Target *> active;
  Target *current = nullptr;
  bool hasRows = false;
  int64_t lines = 0;
  int64_t part = 0;
  Arena encoded;
};

} // namespace

KTRC_OPERATOR(text_write, TextWriter);

} // namespace ktrc
