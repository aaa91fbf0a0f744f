#include "runtime/sheets/zip_writer.h"

#include "runtime/base/error.h"
#include "runtime/io/zip_format.h"

#include <minizip/zip.h>

#include <algorithm>
#include <utility>

namespace ktrc::sheets {

static void check(bool succeeded) {
  if (!succeeded)
    failWithErrno("write a temporary file in", P_tmpdir);
}

ZipWriter::ZipWriter() : scratch(std::tmpfile()) {
  check(scratch);
  zlib_filefunc64_def access;
  fill_fopen64_filefunc(&access);
  access.opaque = scratch;
  access.zopen64_file = [](voidpf file, const void *, int) { return file; };
  access.zclose_file = [](voidpf, voidpf) { return 0; };
  archive = zipOpen2_64("", APPEND_STATUS_CREATE, nullptr, &access);
}

ZipWriter::~ZipWriter() {
  if (archive)
    zipClose(archive, nullptr);
  std::fclose(scratch);
}

void ZipWriter::startPart(const std::string &name) {
  // A fixed date, so that the same rows give the same bytes.
  zip_fileinfo facts{.tmz_date = {.tm_mday = 1, .tm_year = 1980}};
  constexpr int memoryLevel = 8;
  bool isAscii = std::ranges::none_of(name, [](char c) { return (c & 0x80) != 0; });
  check(zipOpenNewFileInZip4(archive, name.c_str(), &facts, nullptr, 0, nullptr, 0, nullptr, Z_DEFLATED,
                             Z_BEST_SPEED, 0, -MAX_WBITS, memoryLevel, Z_DEFAULT_STRATEGY, nullptr, 0, 0,
                             isAscii ? 0 : zip::utf8Name) == ZIP_OK);
}

void ZipWriter::write(std::string_view bytes) {
  check(zipWriteInFileInZip(archive, bytes.data(), static_cast<unsigned>(bytes.size())) == ZIP_OK);
}

void ZipWriter::finish(OutputFile &file) {
  check(zipClose(std::exchange(archive, nullptr), nullptr) == ZIP_OK && std::fflush(scratch) == 0);
  std::rewind(scratch);
  std::string buffer(size_t{1} << 20, 0);
  while (size_t size = std::fread(buffer.data(), 1, buffer.size(), scratch))
    file.write({buffer.data(), size});
  check(!std::ferror(scratch));
}

} // namespace ktrc::sheets
