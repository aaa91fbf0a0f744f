#include "runtime/textfile/chunk_reader.h"

#include "runtime/base/environment.h"
#include "runtime/base/error.h"

#include <algorithm>

namespace ktrc {

ChunkReader::ChunkReader(std::unique_ptr<InputFile> input, Encoding declared, const ChunkOptions &options)
    : file(std::move(input)), fileEncoding(declared), options(options),
      readSize(std::min<size_t>(environment.chunkBytes, 16 << 10)) {
  constexpr size_t longestMark = 4;
  while (!hasEnded && raw.size() < longestMark && raw.view().find('\n') == Str::npos)
    readMore(raw, readSize);
  std::string_view start = raw.view();
  fileEncoding = declared.afterByteOrderMark(start);
  raw.dropFront(raw.size() - start.size());
  isTranscoded = !options.isRaw && !fileEncoding.isUtf8();
  if (isTranscoded)
    decodeRaw(rest);
  else
    std::swap(raw, rest);

  // Short lines get smaller chunks, so that a batch holds about as many rows as any other source's.
  size_t lineSize =
      options.recordSize ? options.recordSize : rest.size() / (1 + std::ranges::count(rest.view(), '\n')) + 1;
  readSize = std::min(environment.chunkBytes, lineSize * environment.batchRows);
}

void ChunkReader::readMore(TextBuffer &text, size_t wanted) {
  TextBuffer &target = isTranscoded ? raw : text;
  size_t size = file->read(target.reserve(wanted), wanted);
  target.resize(target.size() + size);
  hasEnded = size == 0;
  if (isTranscoded)
    decodeRaw(text);
}

void ChunkReader::decodeRaw(TextBuffer &text) {
  Encoding::Progress progress = fileEncoding.decodePiece(raw.view(), text.reserve(3 * raw.size()), hasEnded);
  text.resize(text.size() + progress.written);
  raw.dropFront(progress.read);
}

size_t ChunkReader::findCut(Str text, size_t from) const {
  bool takesOne = environment.batchRows == 1;
  if (options.recordSize)
    return takesOne && text.size() >= options.recordSize ? options.recordSize
                                                         : text.size() - text.size() % options.recordSize;
  auto find = [&](Str part, char byte) -> size_t {
    const void *found =
        takesOne ? memchr(part.data(), byte, part.size()) : memrchr(part.data(), byte, part.size());
    return found ? static_cast<const char *>(found) - text.data() + 1 : 0;
  };
  Str fresh = text.substr(from);
  size_t cut = find(fresh, '\n');
  // A return at the very end may yet be followed by its line feed.
  if (cut == 0 && options.returnEndsLine && !fresh.empty())
    cut = find(fresh.substr(0, fresh.size() - 1), '\r');
  return cut;
}

std::optional<std::string> ChunkReader::peekLine(size_t &at) {
  constexpr size_t furthest = 1 << 20;
  size_t end = 0;
  auto isWhole = [&] {
    end = rest.view().find_first_of("\r\n", at);
    return end != Str::npos && (rest.view()[end] == '\n' || end + 1 < rest.size());
  };
  while (!isWhole() && !hasEnded) {
    if (rest.size() > furthest)
      return std::nullopt;
    readMore(rest, std::max(readSize, rest.size()));
  }
  Str text = rest.view();
  if (at >= text.size())
    return std::nullopt;
  end = std::min(end, text.size());
  std::string line(text.substr(at, end - at));
  at = end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
  return line;
}

bool ChunkReader::read(TextBuffer &text) {
  text.assign(rest.view());
  size_t cut = findCut(text.view(), 0);
  while (cut == 0 && !hasEnded) {
    size_t searched = text.size();
    if (searched > INT32_MAX / 2)
      fail("'{}' has a line of more than 1 GiB", file->path());
    readMore(text, readSize);
    cut = findCut(text.view(), searched);
  }
  bool isLast = cut == 0;
  if (!isLast) {
    rest.assign(text.view().substr(cut));
    text.resize(cut);
  } else if (text.size() > 0 && !options.recordSize) {
    if (isFirst && !options.returnEndsLine)
      std::replace(text.data(), text.data() + text.size(), '\r', '\n');
    if (text.view().back() != '\n')
      text.append(text.view().back() == '\r' ? "\n" : "\r\n");
  }
  isFirst = false;
  return !isLast;
}

} // namespace ktrc
