#include "runtime/base/cpu.h"
#include "runtime/encoding/encoding.h"

#include <immintrin.h>

namespace ktrc {
namespace {
#define KTRC_KERNEL "runtime/encoding/utf8_kernel.inc"
#include "runtime/simd/levels.inc"
} // namespace

bool isValidUtf8(std::string_view bytes) {
  static const auto kernel = KTRC_BEST_KERNEL(isValid);
  return bytes.empty() || kernel(bytes.data(), bytes.size());
}

} // namespace ktrc
