#include "runtime/textfile/tokenizer.h"

#include <algorithm>

namespace ktrc {

std::unique_ptr<Tokenizer> Tokenizer::create(const Attr &settings, const Variables &variables) {
  if (settings["widths"].isSet())
    return makeWidthTokenizer(settings);
  return settings["positions"].isSet() ? makePositionTokenizer(settings)
                                       : makeDelimitedTokenizer(settings, variables);
}

Tokenizer::Tokenizer(const Attr &settings, char quote)
    : shape{settings["fields"].items(), quote, settings["mark_invalid_text"].flag()},
      hasLineEnds(settings["line_ends"].text() != "none"),
      returnEndsLine(settings["line_ends"].text() != "mixed"),
      needsDosLineEnds(settings["line_ends"].text() == "dos"), skipsEmptyLines(settings["skip_empty"].flag()),
      pairsLineEnds(settings["line_ends"].text() == "paired") {}

ChunkOptions Tokenizer::chunkOptions() const { return {.returnEndsLine = returnEndsLine}; }

ReadState Tokenizer::initialState(int64_t headerLines) const {
  return {headerLines, skipsEmptyLines ? Swallow::All : Swallow::None};
}

Swallow Tokenizer::swallowAfter(char lineEnd, bool hadSurplusFields) const {
  if (skipsEmptyLines || (pairsLineEnds && hadSurplusFields))
    return Swallow::All;
  return pairsLineEnds ? Swallow::One : lineEnd == '\r' ? Swallow::LineFeed : Swallow::None;
}

Str Tokenizer::withoutReturns(Arena &arena, Str text) const {
  if (returnEndsLine || text.find('\r') == Str::npos)
    return text;
  char *kept = arena.allocate(text.size());
  return {kept, std::ranges::remove_copy(text, kept, '\r').out};
}

static void swallowLineEnds(Str text, size_t &at, Swallow &swallow) {
  while (swallow != Swallow::None && at < text.size()) {
    bool isTaken = swallow == Swallow::LineFeed ? text[at] == '\n' : isLineEnd(text[at]);
    at += isTaken;
    if (!isTaken || swallow != Swallow::All)
      swallow = Swallow::None;
  }
}

std::optional<Str> Tokenizer::nextLine(Str text, size_t &at, bool isLast, ReadState &state,
                                       RecordWriter *out) const {
  swallowLineEnds(text, at, state.swallow);
  size_t end = at < text.size() ? read(text, at, isLast, out) : unfinished;
  if (end == unfinished)
    return std::nullopt;
  if (needsDosLineEnds && !text.substr(end).starts_with("\r\n"))
    fail("the step's format is DOS, but this line does not end with CR LF; the format 'mixed' takes any line "
         "end");
  Str line = text.substr(at, end - at);
  at = end;
  if (end < text.size() && isLineEnd(text[end]) && hasLineEnds) {
    state.swallow = swallowAfter(text[at++], out && out->fieldsAdded() > shape.fields.size());
    swallowLineEnds(text, at, state.swallow);
  }
  return line;
}

void Tokenizer::split(TextBuffer &buffer, bool isLast, Encoding encoding, ReadState &state,
                      Records &records) const {
  Str text = buffer.view();
  records.clear();
  size_t at = 0;
  try {
    while (state.headerLines > 0 && nextLine(text, at, isLast, state))
      --state.headerLines;
    swallowLineEnds(text, at, state.swallow);
    if (state.headerLines == 0 && at < text.size()) {
      bool isValid = isValidUtf8(text.substr(at));
      if (isValid && index(buffer, at, isLast, state, records)) {
        records.base = text.data();
        records.lines += countLines(text.substr(0, at));
        return;
      }
      RecordWriter writer(records, shape, encoding, isValid);
      while (std::optional<Str> line = nextLine(text, at, isLast, state, &writer))
        writer.finishRecord(line->data() - text.data());
    }
  } catch (const Error &error) {
    records.fault = error;
  }
  records.base = records.rewritten.data();
  records.consumed = at;
  records.lines = countLines(text.substr(0, at));
}

} // namespace ktrc
