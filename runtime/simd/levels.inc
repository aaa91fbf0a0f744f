// Compiles the file named by KTRC_KERNEL three times, into the namespaces sse, avx2 and avx512. In each, the
// kernel finds a `Vector` of bytes of that width and the few operations that C++ operators do not cover.
// Include this inside a namespace, after cpu.h, <immintrin.h> and all else that the kernel needs.

namespace sse {
using Vector = uint8_t __attribute__((vector_size(16)));
[[maybe_unused]] inline uint64_t equalBits(Vector a, Vector b) { return static_cast<uint32_t>(_mm_movemask_epi8(a == b)); }
[[maybe_unused]] inline Vector lookUp(__m128i table, Vector nibbles) { return _mm_shuffle_epi8(table, nibbles); }
#define KTRC_KERNEL_BITS 128
#include "runtime/simd/portable.inc"
} // namespace sse

#pragma clang attribute push(KTRC_TARGET_AVX2, apply_to = function)
namespace avx2 {
using Vector = uint8_t __attribute__((vector_size(32)));
[[maybe_unused]] inline uint64_t equalBits(Vector a, Vector b) { return static_cast<uint32_t>(_mm256_movemask_epi8(a == b)); }
[[maybe_unused]] inline Vector lookUp(__m128i table, Vector nibbles) {
  return _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(table), nibbles);
}
#define KTRC_KERNEL_BITS 256
#include "runtime/simd/portable.inc"
} // namespace avx2
#pragma clang attribute pop

#pragma clang attribute push(__attribute__((target("avx512bw,avx512vl,avx512vbmi2,bmi,bmi2,pclmul"))), apply_to = function)
namespace avx512 {
using Vector = uint8_t __attribute__((vector_size(64)));
[[maybe_unused]] inline uint64_t equalBits(Vector a, Vector b) { return _mm512_cmpeq_epi8_mask(a, b); }
[[maybe_unused]] inline Vector lookUp(__m128i table, Vector nibbles) {
  return _mm512_shuffle_epi8(_mm512_broadcast_i32x4(table), nibbles);
}
#define KTRC_KERNEL_BITS 512
#include "runtime/simd/portable.inc"
} // namespace avx512
#pragma clang attribute pop

/// The kernel's function for this CPU. The widest kernels also compress bytes, which early AVX-512 cannot.
#define KTRC_BEST_KERNEL(function)                                                                           \
  (vectorLevel() == VectorLevel::Avx512 && __builtin_cpu_supports("avx512vbmi2") ? avx512::function          \
   : vectorLevel() == VectorLevel::Sse                                           ? sse::function             \
                                                                                 : avx2::function)
