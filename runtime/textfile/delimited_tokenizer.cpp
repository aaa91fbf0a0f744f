// Fields between separators. Regular text is indexed by the vector kernel; the rest is read field by field.
#include "runtime/base/environment.h"
#include "runtime/textfile/byte_search.h"
#include "runtime/textfile/csv_index.h"
#include "runtime/textfile/header_check.h"
#include "runtime/textfile/tokenizer.h"

#include <algorithm>

namespace ktrc {
namespace {

class DelimitedTokenizer final : public Tokenizer {
public:
  DelimitedTokenizer(const Attr &settings, const Variables &variables)
      : Tokenizer(settings, quoteByteFor(variables.expand(settings["enclosure"].text()))),
        separator(variables.expand(settings["separator"].text())),
        enclosure(variables.expand(settings["enclosure"].text())),
        escape(variables.expand(settings["escape"].text())),
        allowsBareBreaks(settings["bare_line_breaks"].flag()), refusesTitle(settings["refuses_title"].flag()),
        joinsLines(pairsLineEnds ||
                   !environment.properties.isOn(
                       "KETTLE_COMPATIBILITY_TEXT_FILE_INPUT_USE_LENIENT_ENCLOSURE_HANDLING")) {
    if (separator.empty())
      fail("the separator is empty");
    if (escape == enclosure)
      escape.clear();
    if (enclosure == separator)
      enclosure.clear();
    isIndexable = separator.size() == 1 && !isLineEnd(separator[0]) && separator[0] != shape.quote &&
                  (enclosure.empty() || enclosure[0] == shape.quote);
  }

  std::string checkHeader(ChunkReader &reader, int64_t headerLines) const override {
    return HeaderCheck{shape.fields, separator, enclosure, headerLines, skipsEmptyLines, refusesTitle}.run(
        reader);
  }

private:
  struct Field {
    Str text;
    /// The offset of the separator or line end after it, or `unfinished`.
    size_t end;
    bool isEnclosed = false;
    bool needsRewriting = false;
  };

  static bool isAt(Str text, size_t at, Str wanted) {
    return !wanted.empty() && at < text.size() && text[at] == wanted[0] &&
           (wanted.size() == 1 || text.substr(at).starts_with(wanted));
  }

  /// The offset of the next byte that is a line end or may start the mark or the escape.
  size_t skipPlain(Str text, size_t at, Str mark) const {
    return findAny(text, at, mark[0], escape.c_str()[0], '\n', '\r');
  }

  /// The size of the escape at an offset and of the mark or second escape after it, or zero.
  size_t escapedSize(Str text, size_t at, Str mark) const {
    if (!isAt(text, at, escape))
      return 0;
    size_t next = at + escape.size();
    return isAt(text, next, mark)     ? escape.size() + mark.size()
           : isAt(text, next, escape) ? 2 * escape.size()
                                      : 0;
  }

  [[gnu::always_inline]] Field readBare(Str text, size_t start, bool mayHoldBreaks, bool isLast) const {
    bool needsRewriting = false;
    size_t at = start;
    while ((at = skipPlain(text, at, separator)) < text.size()) {
      if (isAt(text, at, separator) || (!mayHoldBreaks && endsLine(text, at)))
        return {text.substr(start, at - start), at, false, needsRewriting};
      needsRewriting = true;
      at += std::max<size_t>(1, escapedSize(text, at, separator));
    }
    if (!isLast)
      return {{}, unfinished};
    at = std::max(start, text.find_last_not_of("\r\n") + 1);
    return {text.substr(start, at - start), at, false, needsRewriting};
  }

  Field readEnclosed(Str text, size_t opening, bool isLast) const {
    const size_t start = opening + enclosure.size();
    bool needsRewriting = false, spansLines = false;
    for (size_t at = start; (at = skipPlain(text, at, enclosure)) < text.size();) {
      size_t escaped = escapedSize(text, at, enclosure);
      // "C:\data\" at the end of a line is closed.
      if (escaped && isLineEnd(text[at + escaped]) && isAt(text, at + escape.size(), enclosure))
        escaped = 0;
      bool isEnclosure = isAt(text, at, enclosure);
      if (escaped || (isEnclosure && isAt(text, at + enclosure.size(), enclosure))) {
        at += escaped ? escaped : 2 * enclosure.size();
        needsRewriting = true;
      } else if (isEnclosure) {
        Field field = {text.substr(start, at - start), at + enclosure.size(), true, needsRewriting};
        bool endsHere = isAt(text, field.end, separator) || endsLine(text, field.end);
        return endsHere ? field : readPastClosing(text, field, spansLines, isLast);
      } else if (!joinsLines && endsLine(text, at)) {
        return {text.substr(start, at - start), at, true, needsRewriting};
      } else {
        spansLines |= isLineEnd(text[at++]);
      }
    }
    if (isLast)
      fail("a field opens with {} that is never closed", enclosure);
    return {{}, unfinished};
  }

  /// Deals with text between a closing enclosure and the separator, and loses none of it but blanks.
  Field readPastClosing(Str text, Field field, bool spansLines, bool isLast) const {
    Field tail = readBare(text, field.end, false, isLast);
    field.end = tail.end;
    if (tail.text.find_first_not_of(" \t\r") == Str::npos)
      return field;
    if (spansLines)
      fail("a field opens with {0} that is not closed: the next {0}, on a later line, does not end a field",
           enclosure);
    if (tail.text.ends_with(enclosure))
      return {{field.text.begin(), tail.text.end() - enclosure.size()}, tail.end, true, field.needsRewriting};
    return {{field.text.begin() - enclosure.size(), tail.text.end()}, tail.end};
  }

  Str rewrite(Arena &arena, const Field &field) const {
    Str text = field.isEnclosed ? field.text : withoutReturns(arena, field.text);
    char *start = arena.allocate(text.size()), *next = start;
    for (size_t at = 0; at < text.size();) {
      size_t kept = 1;
      if (size_t escaped = escapedSize(text, at, field.isEnclosed ? enclosure : separator)) {
        at += escape.size();
        kept = escaped - escape.size();
      } else if (field.isEnclosed && isAt(text, at, enclosure) &&
                 isAt(text, at + enclosure.size(), enclosure)) {
        at += kept = enclosure.size();
      }
      next = std::copy_n(text.data() + at, kept, next);
      at += kept;
    }
    return {start, next};
  }

  size_t read(Str text, size_t at, bool isLast, RecordWriter *out) const override {
    // A line with nothing special in it can be passed over whole.
    if (!out) {
      size_t end = findAny(text, at, enclosure.c_str()[0], escape.c_str()[0], '\n', '\r');
      if (end < text.size() && endsLine(text, end))
        return end;
    }
    const bool mayHoldBreaks = allowsBareBreaks && out && !isLineEnd(text[at]);
    for (size_t count = 1;; ++count) {
      Field field = isAt(text, at, enclosure)
                        ? readEnclosed(text, at, isLast)
                        : readBare(text, at, mayHoldBreaks && count < shape.fields.size(), isLast);
      if (field.end == unfinished)
        return unfinished;
      if (out)
        out->add(field.needsRewriting ? rewrite(out->arena, field) : field.text);
      if (!isAt(text, field.end, separator) || isLineEnd(text[field.end]))
        return field.end;
      at = field.end + separator.size();
    }
  }

  /// Whether every record has `stride` fields, and none is an empty line.
  static bool isRectangular(Str text, const Records &records) {
    bool isUniform = true;
    for (size_t row = 1; row <= records.count; ++row)
      isUniform &= text[*records.record(row)] == '\n';
    for (size_t row = 0; records.stride == 1 && row < records.count; ++row)
      isUniform &= !isLineEnd(text[*records.record(row) + 1U]);
    return isUniform;
  }

  bool index(TextBuffer &buffer, size_t from, bool isLast, ReadState &state,
             Records &records) const override {
    Str text = buffer.view();
    if (!isIndexable || text.back() != '\n' || (!escape.empty() && text.find(escape[0], from) != Str::npos))
      return false;
    PaddedBuffer<uint32_t> &bounds = records.bounds;
    bounds.push(from - 1);
    CsvIndex found = indexCsv(buffer, from, separator[0], shape.quote, bounds);
    if (!found.isRegular || found.records == 0 || (found.endsInQuotes && isLast) ||
        (needsDosLineEnds && found.hasBareLineFeed) || (!joinsLines && found.records != found.lineFeeds))
      return false;
    size_t fields = bounds.size() - 1;
    while (text[bounds.data()[fields]] != '\n')
      --fields;
    records.stride = fields / found.records;
    records.count = found.records;
    if (fields % found.records != 0 || records.stride < shape.fields.size() ||
        !isRectangular(text, records)) {
      records.count = 0;
      return false;
    }
    records.consumed = bounds.data()[fields] + 1;
    records.lines = found.lineFeeds - std::ranges::count(text.substr(records.consumed), '\n');
    state.swallow = swallowAfter('\n', records.stride > shape.fields.size());
    if (state.swallow == Swallow::One && text.substr(0, records.consumed).ends_with("\r\n"))
      state.swallow = Swallow::None;
    return true;
  }

  std::string separator;
  std::string enclosure;
  std::string escape;
  /// A line end is part of any field but the last, even without an enclosure.
  bool allowsBareBreaks;
  const bool refusesTitle;
  /// A line end within an enclosure is part of the field.
  bool joinsLines;
  bool isIndexable = false;
};

} // namespace

std::unique_ptr<Tokenizer> makeDelimitedTokenizer(const Attr &settings, const Variables &variables) {
  return std::make_unique<DelimitedTokenizer>(settings, variables);
}

} // namespace ktrc
