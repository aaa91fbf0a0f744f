#include "runtime/sheets/compound_file.h"

#include "runtime/base/ascii.h"
#include "runtime/base/function_ref.h"
#include "runtime/sheets/little_endian.h"

namespace ktrc::sheets {

// What a sector may link to, besides another.
static constexpr uint32_t indexSector = ~3U, linkSector = ~2U, endOfChain = ~1U, unused = ~0U;
/// A stream below this size lies in small sectors, within the root's stream.
static constexpr size_t smallStream = 4096, smallSector = 64;
static constexpr size_t headerSize = 512, entrySize = 128;

namespace header {
constexpr size_t sectorShift = 30, directory = 48, smallLinks = 60, index = 68, linkSectors = 76;
}
namespace entry {
constexpr size_t nameSize = 64, kind = 66, first = 116, size = 120;
}

/// Joins the sectors of a chain. One that is longer than its list of links must be a circle.
static std::string follow(uint32_t first, Str links, FunctionRef<Str(uint32_t)> sectorAt) {
  std::string content;
  size_t count = 0;
  for (uint32_t at = first; at < indexSector; at = readAt<uint32_t>(links, size_t{at} * 4)) {
    if (++count > links.size() / 4)
      fail("its sectors are linked in a circle");
    content += sectorAt(at);
  }
  return content;
}

CompoundFile::CompoundFile(Str bytes)
    : bytes(bytes), sectorSize(readAt<uint16_t>(bytes, header::sectorShift) == 12 ? 4096 : 512) {
  std::string index(bytes.substr(0, headerSize).substr(std::min(bytes.size(), header::linkSectors)));
  for (auto next = readAt<uint32_t>(bytes, header::index);
       next < indexSector && index.size() < bytes.size() / 64;) {
    index += sector(next).substr(0, sectorSize - 4);
    next = readAt<uint32_t>(sector(next), sectorSize - 4);
  }
  for (size_t at = 0; at < index.size() && readAt<uint32_t>(index, at) < indexSector; at += 4)
    links += sector(readAt<uint32_t>(index, at));
  links.resize(std::min(links.size(), bytes.size() / sectorSize * 4));
  directory = chain(readAt<uint32_t>(bytes, header::directory));
}

Str CompoundFile::sector(uint32_t index) const {
  size_t start = (size_t{index} + 1) * sectorSize;
  if (start >= bytes.size())
    fail("it ends at byte {}, before its sector at {}", bytes.size(), start);
  return bytes.substr(start, sectorSize);
}

std::string CompoundFile::chain(uint32_t first) const {
  return follow(first, links, [&](uint32_t index) { return sector(index); });
}

Str CompoundFile::find(Str name) const {
  for (size_t at = 0; at + entrySize <= directory.size(); at += entrySize) {
    Str candidate = Str(directory).substr(at, entrySize);
    bool matches =
        candidate[entry::kind] != 0 && readAt<uint16_t>(candidate, entry::nameSize) == 2 * name.size() + 2;
    for (size_t i = 0; matches && i < name.size(); ++i)
      matches = asciiLower(candidate[2 * i]) == asciiLower(name[i]);
    if (matches)
      return candidate;
  }
  return {};
}

std::string CompoundFile::read(Str name) const {
  auto first = readAt<uint32_t>(find(name), entry::first), size = readAt<uint32_t>(find(name), entry::size);
  std::string container = chain(size < smallStream ? readAt<uint32_t>(directory, entry::first) : first);
  std::string content =
      size >= smallStream
          ? std::move(container)
          : follow(first, chain(readAt<uint32_t>(bytes, header::smallLinks)), [&](uint32_t index) {
              return Str(container).substr(std::min(container.size(), index * smallSector), smallSector);
            });
  if (content.size() < size)
    fail("its stream has {} of {} bytes", content.size(), size);
  content.resize(size);
  return content;
}

static std::string directoryEntry(Str name, uint8_t kind, uint32_t child, uint32_t first, size_t size) {
  std::string bytes;
  for (char letter : name)
    bytes += {letter, 0};
  bytes.resize(entry::nameSize);
  bytes += bytesOf(static_cast<uint16_t>(name.empty() ? 0 : 2 * name.size() + 2), kind, uint8_t{kind != 0},
                   unused, unused, child);
  bytes.resize(entry::first);
  return bytes + bytesOf(first, uint64_t{size});
}

std::string compoundFileOf(Str name, std::string content) {
  constexpr size_t sectorSize = 512, linksPerSector = sectorSize / 4, indexedByHeader = 109;
  auto sectorsFor = [](size_t count, size_t each) {
    return static_cast<uint32_t>((count + each - 1) / each);
  };
  // Padded, so that it needs no small sectors. The file holds it, the directory, the links, then their index.
  size_t size = std::max(content.size(), smallStream);
  uint32_t directoryAt = sectorsFor(size, sectorSize), linkCount = 0, indexCount = 0;
  while (linkCount * linksPerSector < directoryAt + 1 + linkCount + indexCount)
    indexCount =
        sectorsFor(std::max<size_t>(++linkCount, indexedByHeader) - indexedByHeader, linksPerSector - 1);
  uint32_t linksAt = directoryAt + 1, indexAt = linksAt + linkCount;
  content.resize(directoryAt * sectorSize);

  content += directoryEntry("Root Entry", 5, 1, endOfChain, 0) + directoryEntry(name, 2, unused, 0, size) +
             directoryEntry("", 0, unused, 0, 0) + directoryEntry("", 0, unused, 0, 0);
  for (uint32_t i = 0; i < linkCount * linksPerSector; ++i)
    content += bytesOf(i + 1 < directoryAt        ? i + 1
                       : i < linksAt              ? endOfChain
                       : i < indexAt              ? linkSector
                       : i < indexAt + indexCount ? indexSector
                                                  : unused);
  uint32_t listed = 0;
  auto listLinkSectors = [&](std::string &out, size_t count) {
    for (size_t i = 0; i < count; ++i, ++listed)
      out += bytesOf(listed < linkCount ? linksAt + listed : unused);
  };
  std::string start = std::string(compoundSignature) + std::string(16, 0) +
                      bytesOf<uint16_t, uint16_t, uint16_t, uint16_t, uint16_t>(0x3E, 3, 0xFFFE, 9, 6) +
                      std::string(10, 0) +
                      bytesOf(linkCount, directoryAt, 0U, uint32_t{smallStream}, endOfChain, 0U,
                              indexCount ? indexAt : endOfChain, indexCount);
  listLinkSectors(start, indexedByHeader);
  for (uint32_t i = 1; i <= indexCount; ++i) {
    listLinkSectors(content, linksPerSector - 1);
    content += bytesOf(i < indexCount ? indexAt + i : endOfChain);
  }
  return start + content;
}

} // namespace ktrc::sheets
