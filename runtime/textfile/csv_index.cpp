#include "runtime/textfile/csv_index.h"

#include "runtime/base/cpu.h"

#include <immintrin.h>

namespace ktrc {
namespace {
#define KTRC_KERNEL "runtime/textfile/csv_kernel.inc"
#include "runtime/simd/levels.inc"
} // namespace

CsvIndex indexCsv(TextBuffer &text, size_t from, char separator, char quote, PaddedBuffer<uint32_t> &bounds) {
  static const auto kernel = KTRC_BEST_KERNEL(index);
  // The last block runs on into bytes that match nothing.
  std::memset(text.data() + text.size(), 0x80, overread);
  uint32_t *next = bounds.reserve(text.size() - from);
  CsvIndex found = kernel(text.data(), from, text.size(), separator, quote, next);
  bounds.resize(next - bounds.data());
  return found;
}

} // namespace ktrc
