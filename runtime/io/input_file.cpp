#include "runtime/io/input_file.h"

#include "runtime/base/environment.h"
#include "runtime/base/error.h"
#include "runtime/io/embedded_files.h"
#include "runtime/io/read_position.h"
#include "runtime/io/zip_format.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstring>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>
#include <zlib.h>

namespace ktrc {

/// Unpacks a gzip file, or the first entry of a zip, front to back: neither needs to seek.
class InputFile::Inflater {
public:
  Inflater(InputFile &file, Compression compression) : file(file), isZip(compression == Compression::Zip) {
    if (inflateInit2(&stream, isZip ? -MAX_WBITS : MAX_WBITS + 16) != Z_OK)
      throw std::bad_alloc();
  }
  Inflater(const Inflater &) = delete;
  ~Inflater() { inflateEnd(&stream); }

  size_t read(char *buffer, size_t capacity) {
    if (isZip && !std::exchange(hasStarted, true))
      readEntryHeader();
    stream.next_out = reinterpret_cast<Bytef *>(buffer);
    stream.avail_out = std::min<size_t>(capacity, 1U << 30);
    size_t size = 0;
    while (size == 0 && !hasEnded) {
      bool isAtEnd = storedBytes ? copySome() : inflateSome();
      size = reinterpret_cast<char *>(stream.next_out) - buffer;
      if (isZip)
        checksum = crc32_z(checksum, reinterpret_cast<Bytef *>(buffer), size);
      if (isAtEnd)
        endMember();
    }
    return size;
  }

  /// From the zip's directory, if that was read.
  std::optional<uint64_t> packedSize;

private:
  [[noreturn]] void failDamaged(std::string_view cause) const {
    fail("cannot read '{}' as a {} file: {}", file.name, isZip ? "zip" : "gzip", cause);
  }

  bool hasInput() {
    if (stream.avail_in == 0) {
      stream.next_in = reinterpret_cast<Bytef *>(input.data());
      stream.avail_in = file.readStored(input.data(), input.size());
    }
    return stream.avail_in > 0;
  }

  void needInput() {
    if (!hasInput())
      failDamaged("it ends too soon");
  }

  /// Takes a little-endian number. With more than eight bytes, it merely skips.
  uint64_t take(size_t bytes) {
    uint64_t value = 0;
    for (size_t i = 0; i < bytes; ++i, --stream.avail_in) {
      needInput();
      value |= uint64_t{*stream.next_in++} << (8 * i % 64);
    }
    return value;
  }

  void readEntryHeader() {
    uint64_t signature = take(4);
    hasEnded = signature == zip::directoryEnd;
    if (hasEnded)
      return;
    if (signature != zip::entryHeader)
      failDamaged("it does not start like one");
    take(2);
    flags = take(2);
    uint64_t method = take(2);
    take(4);
    expectedChecksum = take(4);
    if (uint64_t size = take(4); !(flags & zip::hasDescriptor) && size != UINT32_MAX)
      packedSize = size;
    take(4);
    uint64_t nameSize = take(2);
    uint64_t extraSize = take(2);
    take(nameSize - 1);
    bool isFolder = take(1) == '/';
    take(extraSize);
    if (flags & zip::encrypted)
      failDamaged("it is encrypted");
    if (method == zip::stored && packedSize)
      storedBytes = packedSize;
    else if (method != zip::deflated)
      failDamaged("the entry is not packed with Deflate");
    if (isFolder)
      failDamaged("its first entry, which is the one to be read, is a folder");
  }

  bool copySome() {
    if (*storedBytes > 0)
      needInput();
    auto size = std::min<uint64_t>({*storedBytes, stream.avail_in, stream.avail_out});
    stream.next_out = std::copy_n(stream.next_in, size, stream.next_out);
    stream.next_in += size;
    stream.avail_in -= size;
    return (*storedBytes -= size) == 0;
  }

  bool inflateSome() {
    needInput();
    int status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END)
      failDamaged(stream.msg ? stream.msg : "it is damaged");
    return status == Z_STREAM_END;
  }

  void endMember() {
    if (!isZip) {
      // Tape blocks pad a gzip file with zeros.
      for (; hasInput() && *stream.next_in == 0; --stream.avail_in)
        ++stream.next_in;
      hasEnded = !hasInput();
      inflateReset(&stream);
      return;
    }
    hasEnded = true;
    if ((flags & zip::hasDescriptor) && (expectedChecksum = take(4)) == zip::descriptor)
      expectedChecksum = take(4);
    if (checksum != expectedChecksum)
      failDamaged("its checksum is wrong");
  }

  InputFile &file;
  bool isZip;
  bool hasStarted = false;
  bool hasEnded = false;
  uint64_t flags = 0;
  uint64_t checksum = 0;
  uint64_t expectedChecksum = 0;
  /// What remains of an entry that is not compressed.
  std::optional<uint64_t> storedBytes;
  z_stream stream = {};
  std::array<char, 64 << 10> input;
};

static std::optional<uint64_t> sizeOfRegularFile(int descriptor) {
  struct stat status = {};
  if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
    return std::nullopt;
  return status.st_size;
}

static std::atomic<int> latestRead = -1;

ReadPosition latestReadPosition() {
  int descriptor = latestRead;
  std::optional<uint64_t> size = sizeOfRegularFile(descriptor);
  return size ? ReadPosition{lseek(descriptor, 0, SEEK_CUR), static_cast<int64_t>(*size)} : ReadPosition();
}

InputFile::InputFile(std::string path, Compression compression) : name(std::move(path)) {
  if (compression != Compression::None)
    inflater = std::make_unique<Inflater>(*this, compression);
  descriptor = openOrStandIn(name);
  if (descriptor < 0)
    failWithErrno("open", name);
  // The files of /proc claim to be empty.
  if (uint64_t size = sizeOfRegularFile(descriptor).value_or(0))
    end = size;
}

InputFile::InputFile(std::string path, const ZipEntry &entry) : InputFile(std::move(path), Compression::Zip) {
  seek(entry.offset);
  inflater->packedSize = entry.packedSize;
}

InputFile::~InputFile() {
  int own = descriptor;
  latestRead.compare_exchange_strong(own, -1);
  ::close(descriptor);
}

void InputFile::seek(uint64_t offset) {
  if (lseek(descriptor, static_cast<off_t>(offset), SEEK_SET) < 0)
    failWithErrno("read", name);
  position = offset;
}

size_t InputFile::readStored(char *buffer, size_t capacity) {
  if (position >= end)
    return 0;
  // A signal interrupts only one thread, so one that waits on a quiet pipe must look for itself.
  constexpr int waitMillis = 100;
  pollfd wanted = {descriptor, POLLIN};
  while (end == UINT64_MAX && poll(&wanted, 1, waitMillis) <= 0)
    if (stopRequested)
      fail("stopped while waiting for '{}'", name);
  latestRead.store(descriptor, std::memory_order_relaxed);
  for (;;) {
    ssize_t size = ::read(descriptor, buffer, std::min<uint64_t>(capacity, end - position));
    if (size == 0 && end != UINT64_MAX && sizeOfRegularFile(descriptor) < end)
      fail("'{}' was truncated while it was being read", name);
    if (size >= 0) {
      position += size;
      return size;
    }
    if (errno != EINTR || stopRequested)
      failWithErrno("read", name);
  }
}

size_t InputFile::read(char *buffer, size_t capacity) {
  return inflater ? inflater->read(buffer, capacity) : readStored(buffer, capacity);
}

std::string InputFile::readAll() {
  std::string content;
  size_t size = 0;
  for (size_t got = 1; got > 0; size += got) {
    if (size == content.size())
      content.resize(std::max<size_t>(2 * size, 16 << 10));
    got = read(content.data() + size, content.size() - size);
  }
  content.resize(size);
  return content;
}

} // namespace ktrc
