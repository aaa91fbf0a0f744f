#include "runtime/textfile/line_selector.h"

#include "runtime/text/case.h"

namespace ktrc {

LineSelector::LineSelector(const Attr &layout, int64_t headerLines, const Tokenizer &tokenizer,
                           const Variables &variables)
    : tokenizer(tokenizer), headerLines(headerLines), footerLines(layout["footer"].integer()),
      wraps(layout["wraps"].integer()), pageLines(layout["page"].integer()),
      documentHeaderLines(layout["document_header"].integer()), limit(layout["limit"].integer()) {
  for (const Attr &filter : layout["filters"].items()) {
    std::string text = variables.expand(filter["text"].text());
    filters.push_back({text, utf16Length(scratch.copy(text)), filter["position"].integer(),
                       filter["positive"].flag(), filter["stop"].flag()});
  }
}

void LineSelector::startFile(const std::string &path) {
  file = {.path = path, .state = tokenizer.initialState(0)};
  heldBack.clear();
}

bool LineSelector::matches(const Filter &filter, Str line) {
  if (filter.text.empty())
    return false;
  if (filter.position < 0)
    return line.find(filter.text) != Str::npos;
  return equalsIgnoringCase(utf16Substring(scratch, line, filter.position, filter.position + filter.length),
                            filter.text);
}

bool LineSelector::passesFilters(Str line) {
  bool needsMatch = false, hasMatch = false;
  for (const Filter &filter : filters) {
    needsMatch |= filter.isPositive;
    if (!matches(filter, line))
      continue;
    if (!filter.isPositive) {
      file.isStopped = filter.stopsFile;
      return false;
    }
    hasMatch = true;
  }
  return hasMatch || !needsMatch;
}

void LineSelector::take(Str line, int64_t number) {
  if (file.linesKept >= headerLines && !passesFilters(line))
    return;
  auto kept = static_cast<size_t>(file.linesKept++);
  if (pageLines > 0 || footerLines == 0)
    return place(line, number);
  if (kept < static_cast<size_t>(footerLines))
    return heldBack.push_back({std::string(line), number});
  Line &oldest = heldBack[kept % footerLines];
  place(oldest.text, oldest.number);
  oldest.text = line;
  oldest.number = number;
}

void LineSelector::place(Str line, int64_t number) {
  if (file.rowLines == 0) {
    ++inputs;
    int64_t place =
        pageLines > 0 ? file.placeInPage++ % (headerLines + pageLines + footerLines) : file.placeInPage++;
    if (place < headerLines || (pageLines > 0 && place >= headerLines + pageLines)) {
      ++selected->otherInputs;
      return;
    }
    file.row.text.clear();
    file.row.number = number;
  }
  file.row.text += line;
  if (++file.rowLines > wraps)
    finishRow();
}

void LineSelector::finishRow() {
  output->append(file.row.text);
  output->append("\r\n");
  selected->lineNumbers.push_back(file.row.number);
  file.rowLines = 0;
  isFull = limit > 0 && inputs >= limit;
}

static std::optional<Str> nextRawLine(Str text, size_t &at) {
  size_t end = text.find_first_of("\r\n", at);
  if (end == Str::npos)
    return std::nullopt;
  size_t start = std::exchange(at, end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
  return text.substr(start, end - start);
}

bool LineSelector::select(TextBuffer &text, bool isLast, Selection &selection) {
  file.rest.append(text.view());
  text.resize(0);
  if (file.rest.size() < file.retrySize && !isLast)
    return true;
  output = &text;
  selected = &selection;
  Str source = file.rest.view();
  size_t at = 0, counted = 0;
  auto lineAt = [&](size_t offset) {
    file.lineNumber += static_cast<int64_t>(countLines(source.substr(counted, offset - counted)));
    counted = offset;
    return file.lineNumber;
  };
  try {
    while (!file.isStopped && !isFull) {
      // The document's header counts its empty lines too.
      bool isDocumentHeader = file.linesSeen < documentHeaderLines;
      std::optional<Str> line =
          isDocumentHeader ? nextRawLine(source, at) : tokenizer.nextLine(source, at, isLast, file.state);
      if (!line)
        break;
      ++file.linesSeen;
      if (!isDocumentHeader)
        take(*line, lineAt(line->data() - source.data()));
    }
  } catch (const Error &error) {
    fail("{}, line {}: {}", file.path, lineAt(at), error.message);
  }
  lineAt(at);
  file.rest.dropFront(at);
  file.retrySize = retrySizeFor(file.rest.size());
  scratch.reset();
  bool goesOn = !isLast && !file.isStopped && !isFull;
  if (!goesOn && file.rowLines > 0)
    finishRow();
  return goesOn;
}

} // namespace ktrc
