// The operator `text.read`, behind CSV input, Text file input and Fixed file input.
//
// `produce` reads a chunk that ends with a line. `decode` splits it, in parallel, on the guess that it starts
// with a record. `settle` sees chunks in order: it splits one again if the guess was wrong, and numbers its
// rows. A row holds a record (records.h), the values of its file, and perhaps its number. The stage after it
// converts fields.
//
// An input port, if any, gives the names of the files. A second output, if any, takes the name and the error
// message of each file that is skipped because it cannot be opened.
#include "runtime/engine/operator.h"
#include "runtime/textfile/line_selector.h"
#include "runtime/textfile/source_files.h"

#include <atomic>

namespace ktrc {
namespace {

struct Chunk {
  /// Null when the morsel holds no text.
  const SourceFile *file = nullptr;
  Encoding encoding = Encoding::utf8();
  TextBuffer text;
  bool isFirst = false;
  bool isLast = false;
  LineSelector::Selection selection;

  /// After the text.
  ReadState state;
  Records records;
  /// The record in the first row.
  size_t firstRecord = 0;
  int64_t firstLine = 1;
};

class TextReader final : public Operator {
public:
  using Operator::Operator;

  void open() override {
    encoding = Encoding::named(expanded("encoding"));
    tokenizer = Tokenizer::create(settings, step.variables);
    headerLines = settings["header"].integer();
    if (settings["layout"].isSet())
      selector.emplace(settings["layout"], std::exchange(headerLines, 0), *tokenizer, step.variables);
    if (!node.inputs.empty())
      return;
    sources.files.push_back({expanded("file")});
    if (sources.files[0].name.empty())
      fail("the file name is empty");
    if (settings["required"].flag())
      sources.totalSize();
  }

  void consume(Work &work, size_t, const Batch &rows) override {
    for (size_t row = 0; row < rows.size; ++row) {
      work.context.origin = rows.origins[row];
      sources.add({rows.row(row), rows.width}, node.inputs[0].types);
    }
  }

  bool produce(Work &work) override {
    Chunk &chunk = work.scratch<Chunk>();
    chunk.file = nullptr;
    if (!std::exchange(hasStarted, true))
      chooseShare();
    chunk.isFirst = !reader;
    if (isPastShare ||
        (!reader && (nextFile == sources.files.size() || (selector && selector->hasReachedLimit()))))
      return false;
    if (!reader && !openFile(work, sources.files[nextFile++]))
      return true;
    chunk.encoding = reader->encoding();
    chunk.isLast = !reader->read(chunk.text);
    chunk.selection.lineNumbers.clear();
    chunk.selection.otherInputs = 0;
    if (selector)
      chunk.isLast = !selector->select(chunk.text, chunk.isLast, chunk.selection);
    if (chunk.isLast)
      reader.reset();
    chunk.file = &sources.files[nextFile - 1];
    return true;
  }

  void decode(Work &work) override {
    Chunk &chunk = work.scratch<Chunk>();
    if (chunk.file)
      split(work, chunk, tokenizer->initialState(chunk.isFirst ? headerLines : 0));
  }

  void settle(Work &work) override {
    Chunk &chunk = work.scratch<Chunk>();
    if (!chunk.file)
      return;
    if (chunk.isFirst)
      startFile();
    if (!correctGuess(work, chunk))
      return work.output().clear();
    const Records &records = chunk.records;
    chunk.firstLine = std::exchange(line, line + static_cast<int64_t>(records.lines));
    int64_t headers = state.headerLines - chunk.state.headerLines;
    state = chunk.state;
    unfinished.assign(chunk.text.view().substr(records.consumed));
    bool startsInShare = offset >= shareStart && offset < shareEnd;
    keepShare(work.output(), chunk);
    work.count(Counter::Input,
               work.output().size + (startsInShare ? headers : 0) + chunk.selection.otherInputs);
    if (chunk.isLast && settings["count_files"].flag())
      work.count(Counter::Updated);
    numberRows(work.output());
    if (records.fault && !isPastShare) {
      work.context.origin = work.output().size;
      throw Error(*records.fault);
    }
  }

  std::string locate(Work &work, uint32_t origin) const override {
    const Chunk &chunk = work.scratch<Chunk>();
    if (!chunk.file)
      return {};
    size_t record = chunk.firstRecord + origin;
    const std::vector<int64_t> &numbers = chunk.selection.lineNumbers;
    int64_t number = record < numbers.size()
                         ? numbers[record]
                         : chunk.firstLine + static_cast<int64_t>(countLines(
                                                 chunk.text.view().substr(0, chunk.records.startOf(record))));
    return fmt::format("{}, line {}", chunk.file->path, number);
  }

  void close(Outcome) override { reader.reset(); }

private:
  /// Copies that read in parallel each take the records that start in their part of the bytes.
  void chooseShare() {
    if (!settings["parallel"].flag() || step.copies == 1)
      return;
    uint64_t size = sources.totalSize();
    auto startOf = [&](uint64_t copy) { return (size * copy + step.copies / 2) / step.copies; };
    shareStart = startOf(step.copy);
    if (step.copy + 1 < step.copies)
      shareEnd = startOf(step.copy + 1);
  }

  bool openFile(Work &work, SourceFile &file) {
    try {
      Compression compression = compressionNamed(settings["compression"].text());
      reader.emplace(sources.open(file, compression, settings["facts"]), encoding, tokenizer->chunkOptions());
      checkHeader(work, file);
    } catch (const Error &error) {
      reader.reset();
      if (!settings["skip_bad_files"].flag())
        throw;
      work.morsel.log(step, LogLevel::Basic, "WARNING: skipping a file: " + error.message);
      if (node.outputs.size() > 1) {
        Value *row = work.output(1).append();
        row[0] = Value::ofText(work.context.arena.copy(file.name));
        row[1] = Value::ofText(work.context.arena.copy(error.message));
      }
      return false;
    }
    if (settings["add_to_result"].flag() && file.path.starts_with('/'))
      step.scope->addResultFile(file.path, step.name, "File was read by an input step");
    if (selector)
      selector->startFile(file.path);
    return true;
  }

  void checkHeader(Work &work, const SourceFile &file) {
    int64_t lines = settings["header"].integer();
    if (lines <= 0 || (selector && !selector->takesLinesAsTheyCome()))
      return;
    if (std::string doubt = tokenizer->checkHeader(*reader, lines); !doubt.empty()) {
      work.context.origin = 0;
      work.morsel.log(step, LogLevel::Minimal,
                      fmt::format("WARNING: the header of '{}' {}", file.path, doubt));
    }
  }

  void split(Work &work, Chunk &chunk, ReadState before) const {
    chunk.state = before;
    chunk.firstRecord = 0;
    tokenizer->split(chunk.text, chunk.isLast, chunk.encoding, chunk.state, chunk.records);
    work.context.chunk = chunk.records.base;

    Batch &rows = work.output();
    const size_t count = chunk.records.count, stride = chunk.records.stride, width = rows.width;
    rows.clear();
    rows.reserve(count);
    rows.size = count;
    Value *cell = rows.cells;
    uint32_t *origins = rows.origins;
    const uint32_t *record = chunk.records.record(0);
    for (size_t row = 0; row < count; ++row, cell += width, record += stride) {
      origins[row] = row;
      *cell = Value::ofObject(record);
    }
    const std::vector<Value> &values = chunk.file->values;
    for (size_t row = 0; !values.empty() && row < count; ++row)
      std::copy(values.begin(), values.end(), rows.row(row) + 1);
  }

  void startFile() {
    state = tokenizer->initialState(headerLines);
    unfinished.resize(0);
    line = 1;
    if (settings["row_number"].text() == "file")
      rowNumber = 0;
  }

  /// Splits the chunk again if the text before it has a bearing. Returns false if that is put off.
  bool correctGuess(Work &work, Chunk &chunk) {
    Str text = chunk.text.view();
    if (chunk.isFirst ||
        (unfinished.size() == 0 && state.headerLines == 0 && !text.empty() && !isLineEnd(text[0])))
      return true;
    unfinished.append(text);
    if (unfinished.size() > INT32_MAX / 2) {
      const SourceFile *file = std::exchange(chunk.file, nullptr);
      work.output().clear();
      fail("{}, line {}: a record has not ended after 1 GiB; is an enclosure left open?", file->path, line);
    }

    if (unfinished.size() < retrySize && !chunk.isLast)
      return false;
    std::swap(chunk.text, unfinished);
    split(work, chunk, state);
    retrySize = retrySizeFor(chunk.text.size() - chunk.records.consumed);
    return true;
  }

  void keepShare(Batch &rows, Chunk &chunk) {
    const Records &records = chunk.records;
    const uint64_t start = std::exchange(offset, offset + records.consumed);
    if (start >= shareStart && offset < shareEnd)
      return;
    auto recordsBefore = [&](uint64_t limit) {
      size_t count = 0;
      while (count < records.count && start + records.startOf(count) < limit)
        ++count;
      return count;
    };
    chunk.firstRecord = recordsBefore(shareStart);
    rows.size = recordsBefore(shareEnd) - chunk.firstRecord;
    if (rows.size > 0)
      std::memmove(rows.cells, rows.row(chunk.firstRecord), sizeof(Value) * rows.width * rows.size);
    isPastShare = offset >= shareEnd;
  }

  void numberRows(Batch &rows) {
    if (!settings["row_number"].text().empty())
      for (size_t row = 0; row < rows.size; ++row)
        rows.row(row)[rows.width - 1] = Value::ofInteger(++rowNumber);
  }

  Encoding encoding = Encoding::utf8();
  std::unique_ptr<Tokenizer> tokenizer;
  /// Those that the selector does not skip.
  int64_t headerLines = 0;
  uint64_t shareStart = 0;
  uint64_t shareEnd = UINT64_MAX;
  std::atomic<bool> isPastShare = false;

  // For `produce`.
  SourceFiles sources;
  size_t nextFile = 0;
  std::optional<ChunkReader> reader;
  std::optional<LineSelector> selector;
  bool hasStarted = false;

  // For `settle`: where the last chunk left off.
  ReadState state;
  TextBuffer unfinished;
  size_t retrySize = 0;
  uint64_t offset = 0;
  int64_t line = 1;
  int64_t rowNumber = 0;
};

} // namespace

KTRC_OPERATOR(text_read, TextReader);

} // namespace ktrc
