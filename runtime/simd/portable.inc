// The part of levels.inc that reads the same at every width.

[[maybe_unused]] inline Vector load(const char *bytes) {
  Vector loaded;
  __builtin_memcpy(&loaded, bytes, sizeof loaded);
  return loaded;
}
[[maybe_unused]] inline Vector splat(uint8_t byte) { return Vector{} + byte; }

/// A bit for each of 64 bytes that equals the wanted one.
[[maybe_unused]] inline uint64_t find64(const char *bytes, Vector wanted) {
  uint64_t bits = 0;
  for (size_t at = 0; at < 64; at += sizeof(Vector))
    bits |= equalBits(load(bytes + at), wanted) << at;
  return bits;
}

#include KTRC_KERNEL
#undef KTRC_KERNEL_BITS
