// Picks the lines of a file that hold rows, where that takes more than skipping a header: filters, footers,
// pages, wrapped lines and a limit. It sees lines in order, and gives text with one row to a line.
#pragma once

#include "runtime/textfile/tokenizer.h"

namespace ktrc {

class LineSelector {
public:
  /// Takes `{filters, footer, wraps, page, document_header, limit}`.
  LineSelector(const Attr &layout, int64_t headerLines, const Tokenizer &tokenizer,
               const Variables &variables);

  struct Selection {
    /// For each row, its line in the file.
    std::vector<int64_t> lineNumbers;
    /// The header and footer lines that Kettle counts as input.
    int64_t otherInputs = 0;
  };

  void startFile(const std::string &path);
  /// Replaces a chunk with its rows. Returns false if no more of the file is wanted.
  bool select(TextBuffer &text, bool isLast, Selection &selection);
  bool hasReachedLimit() const { return isFull; }
  /// Whether the header is the file's first lines, and each line after it a row.
  bool takesLinesAsTheyCome() const { return filters.empty() && wraps == 0 && pageLines == 0; }

private:
  struct Filter {
    std::string text;
    /// In UTF-16 units.
    size_t length;
    /// Negative for anywhere.
    int64_t position;
    bool isPositive;
    bool stopsFile;
  };

  struct Line {
    std::string text;
    int64_t number = 0;
  };

  /// Starts afresh with each file.
  struct Progress {
    std::string path;
    ReadState state;
    /// What is left of the last chunk.
    TextBuffer rest;
    size_t retrySize = 0;
    int64_t lineNumber = 1;
    int64_t linesSeen = 0;
    int64_t linesKept = 0;
    int64_t placeInPage = 0;
    /// The row being joined from wrapped lines, and how many it has.
    Line row;
    int64_t rowLines = 0;
    bool isStopped = false;
  };

  bool matches(const Filter &filter, Str line);
  bool passesFilters(Str line);
  void take(Str line, int64_t number);
  void place(Str line, int64_t number);
  void finishRow();

  const Tokenizer &tokenizer;
  std::vector<Filter> filters;
  const int64_t headerLines, footerLines, wraps, pageLines, documentHeaderLines, limit;

  Progress file;
  /// The latest lines, which would be the footer if the file ended now. A ring.
  std::vector<Line> heldBack;
  int64_t inputs = 0;
  bool isFull = false;
  Arena scratch;
  TextBuffer *output = nullptr;
  Selection *selected = nullptr;
};

} // namespace ktrc
