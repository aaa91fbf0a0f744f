// The parser's window on the document: refilling it, checking its characters, and telling positions.
#include "runtime/base/environment.h"
#include "runtime/base/error.h"
#include "runtime/textfile/byte_search.h"
#include "runtime/xml/parser.h"

#include <algorithm>

namespace ktrc::xml {

void Parser::restart() {
  window.resize(0);
  *window.reserve(1) = 0;
  token = at = end = window.data();
  known = {};
  counted = 0;
  openNames.resize(0);
  openSizes.clear();
  followsReturn = isEmptyElement = hasRoot = hasDocumentType = false;
}

void Parser::open(std::unique_ptr<InputFile> file, Encoding ifUndeclared) {
  path = file->path();
  source = decodedSource(std::move(file), ifUndeclared);
  restart();
}

void Parser::open(Str document) {
  path.clear();
  source.reset();
  restart();
  window.append(document.substr(document.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  checkCharacters(0);
}

bool Parser::refill() {
  if (!source)
    return false;
  position();
  window.dropFront(std::exchange(counted, 0));
  size_t kept = window.size();
  if (kept > INT32_MAX / 4)
    failHere("a text or tag has not ended after 512 MiB");
  try {
    // A token that is cut short is read again, so a long one doubles the window to keep the work linear.
    size_t wanted = std::max(kept, std::min<size_t>(environment.chunkBytes, 64 << 10));
    while (source && window.size() <= 2 * kept)
      if (!source->read(window, wanted))
        source.reset();
  } catch (const Error &error) {
    fail("{}{}", path.empty() ? "" : path + ", ", error.message);
  }
  checkCharacters(kept);
  return true;
}

/// A bit for each of 16 bytes that is a control other than a tab or line feed, or may start no character.
static uint32_t findSuspects(const char *text) {
  __m128i block = load16(text);
  uint32_t controls = _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_min_epu8(block, _mm_set1_epi8(0x1F)), block));
  return (controls & ~findByte16(text, '\n', '\t')) | findByte16(text, '\xEF', Encoding::invalidMark);
}

/// Makes every line end in the new text a line feed, and refuses what XML does not allow.
void Parser::checkCharacters(size_t from) {
  *window.reserve(1) = 0;
  token = at = window.data();
  end = at + window.size();
  char *read = window.data() + from, *write = read;
  if (read < end && std::exchange(followsReturn, false) && *read == '\n')
    ++read;
  while (true) {
    size_t run = 0;
    uint32_t suspects;
    while (!(suspects = findSuspects(read + run)))
      run += 16;
    run += __builtin_ctz(suspects);
    if (write != read)
      std::memmove(write, read, run);
    read += run;
    write += run;
    if (read == end)
      break;
    char byte = *read++;
    if (byte == '\r') {
      followsReturn = read == end;
      read += *read == '\n';
      byte = '\n';
    } else if (byte == Encoding::invalidMark) {
      if (!environment.tolerateInvalidText)
        failAt(write, "the bytes are invalid in the document's encoding");
      byte = '?';
    } else if (byte != '\xEF' || (read[0] == '\xBF' && (read[1] & 0xFE) == 0xBE)) {
      failAt(write, fmt::format("the character U+{:04X} is not allowed",
                                byte == '\xEF' ? 0xFFFE + (read[1] & 1) : byte));
    }
    *write++ = byte;
  }
  *write = 0;
  end = write;
  window.resize(end - at);
}

Position Parser::position() {
  Str passed(window.data() + counted, token);
  counted += passed.size();
  for (size_t i = 0; i < passed.size(); i += 16) {
    uint32_t inside = passed.size() - i >= 16 ? 0xFFFF : (1u << (passed.size() - i)) - 1;
    uint32_t feeds = findByte16(passed.data() + i, '\n') & inside;
    uint32_t starts =
        _mm_movemask_epi8(_mm_cmpgt_epi8(load16(passed.data() + i), _mm_set1_epi8(-65))) & inside;
    known.offset += std::popcount(starts);
    known.line += std::popcount(feeds);
    known.column = (feeds ? 1 : known.column) + std::popcount(starts >> std::bit_width(feeds));
  }
  return known;
}

void Parser::failHere(std::string_view message) {
  Position place = position();
  fail("{}line {}, column {}: {}", path.empty() ? "" : path + ", ", place.line, place.column, message);
}

void Parser::failAt(const char *place, std::string_view problem) {
  token = place;
  failHere(fmt::format("malformed XML: {}", problem));
}

/// Puts what the document type makes of the rest of the document in its place.
void Parser::applyDocumentType() {
  source = expandedSource({token, end}, std::move(source), position().line);
  window.resize(counted);
  hasDocumentType = true;
  refill();
}

} // namespace ktrc::xml
