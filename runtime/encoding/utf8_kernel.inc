// Keiser and Lemire's method: three table look-ups, on the nibbles of each pair of neighbouring bytes, each
// give the set of faults that the pair could show. A fault that all three name is real.

/// Non-zero where a byte cannot follow the three before it.
inline Vector faultsAt(const char *bytes) {
  constexpr char tooShort = 1, tooLong = 2, overlong3 = 4, tooLarge = 8, surrogate = 16, overlong2 = 32,
                 overlong4OrLarge = 64, twoTails = -128;
  constexpr char any = tooShort | tooLong | twoTails;
  constexpr char large = any | tooLarge | overlong4OrLarge;
  constexpr char tail = tooLong | overlong2 | twoTails;
  const __m128i firstHigh =
      _mm_setr_epi8(tooLong, tooLong, tooLong, tooLong, tooLong, tooLong, tooLong, tooLong, twoTails, twoTails,
                    twoTails, twoTails, tooShort | overlong2, tooShort, tooShort | overlong3 | surrogate,
                    tooShort | tooLarge | overlong4OrLarge);
  const __m128i firstLow =
      _mm_setr_epi8(any | overlong2 | overlong3 | overlong4OrLarge, any | overlong2, any, any, any | tooLarge,
                    large, large, large, large, large, large, large, large, large | surrogate, large, large);
  const __m128i secondHigh = _mm_setr_epi8(
      tooShort, tooShort, tooShort, tooShort, tooShort, tooShort, tooShort, tooShort,
      tail | overlong3 | overlong4OrLarge, tail | overlong3 | tooLarge, tail | surrogate | tooLarge,
      tail | surrogate | tooLarge, tooShort, tooShort, tooShort, tooShort);

  Vector first = load(bytes - 1);
  Vector faults =
      lookUp(firstHigh, first >> 4) & lookUp(firstLow, first & 15) & lookUp(secondHigh, load(bytes) >> 4);
  // Two tails in a row are right exactly where a three- or four-byte character goes on.
  Vector goesOn = __builtin_elementwise_sub_sat(load(bytes - 2), splat(0xE0 - 0x80)) |
                  __builtin_elementwise_sub_sat(load(bytes - 3), splat(0xF0 - 0x80));
  return faults ^ (goesOn & 0x80);
}

/// The same near an end of the text, beyond which ASCII is imagined.
inline Vector faultsAtEdge(const char *text, size_t size, size_t at) {
  char padded[3 + sizeof(Vector)] = {};
  size_t before = at < 3 ? at : 3;
  size_t after = size - at < sizeof(Vector) ? size - at : sizeof(Vector);
  std::memcpy(padded + 3 - before, text + at - before, before + after);
  return faultsAt(padded + 3);
}

inline bool isValid(const char *text, size_t size) {
  Vector faults = faultsAtEdge(text, size, 0);
  size_t at = sizeof(Vector);
  for (; at + sizeof(Vector) <= size; at += sizeof(Vector))
    faults |= faultsAt(text + at);
  if (at <= size)
    faults |= faultsAtEdge(text, size, at);
  return __builtin_reduce_or(faults) == 0;
}
