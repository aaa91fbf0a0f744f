// Digests and checksums of a file, given its local path.
#include "runtime/base/builtin.h"
#include "runtime/digest/digest.h"
#include "runtime/io/file_pieces.h"

namespace ktrc {

static Bytes digestOfFile(Context &context, Str path, Str algorithm) {
  Digest digest(digestKindNamed(algorithm));
  forEachPiece(path, [&](std::string_view piece) { digest.add(piece); });
  return {digest.finish(context.arena)};
}

template <auto checksumOf, uint32_t ofNothing>
static int64_t checksumOfFile(Str path) {
  uint32_t checksum = ofNothing;
  forEachPiece(path, [&](std::string_view piece) { checksum = checksumOf(piece, checksum); });
  return checksum;
}

KTRC_BUILTIN(file_digest, digestOfFile, Reads);
KTRC_BUILTIN(file_crc32, (checksumOfFile<crc32Of, 0>), Reads);
KTRC_BUILTIN(file_adler32, (checksumOfFile<adler32Of, 1>), Reads);

} // namespace ktrc
