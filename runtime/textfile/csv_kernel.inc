// Each 64 bytes become bit masks, and all the logic works on those. A prefix XOR of the quotes gives the bytes
// that are inside quotes, so no branch depends on the text.

inline uint64_t prefixXor(uint64_t bits) {
#if KTRC_KERNEL_BITS > 128
  return _mm_cvtsi128_si64(_mm_clmulepi64_si128(_mm_cvtsi64_si128(bits), _mm_set1_epi8(-1), 0));
#else
  for (int shift = 1; shift < 64; shift *= 2)
    bits ^= bits << shift;
  return bits;
#endif
}

/// Writes the offset of each set bit. To spare branches, it writes some garbage after them.
inline uint32_t *writeOffsets(uint32_t *out, uint64_t bits, uint32_t base) {
  uint32_t *end = out + __builtin_popcountll(bits);
#if KTRC_KERNEL_BITS == 512
  const __m512i ascending = _mm512_set_epi64(0x3F3E3D3C3B3A3938, 0x3736353433323130, 0x2F2E2D2C2B2A2928,
                                             0x2726252423222120, 0x1F1E1D1C1B1A1918, 0x1716151413121110,
                                             0x0F0E0D0C0B0A0908, 0x0706050403020100);
  __m512i packed = _mm512_mask_compress_epi8(ascending, bits, ascending);
  do {
    __m512i offsets = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(packed));
    _mm512_storeu_si512(out, _mm512_add_epi32(offsets, _mm512_set1_epi32(base)));
    if ((out += 16) >= end) [[likely]]
      break;
    packed = _mm512_alignr_epi32(packed, packed, 4);
  } while (true);
#else
  do {
#pragma clang loop unroll(full)
    for (int i = 0; i < 10; ++i, bits &= bits - 1) {
      uint32_t offset = base + __builtin_ctzg(bits, 64);
      // Keeps the compiler from gathering the offsets into a vector, which is slower.
      asm("" : "+r"(offset));
      *out++ = offset;
    }
  } while (out < end);
#endif
  return end;
}

/// The mask moved on by one byte, with the last bit of the previous block's.
inline uint64_t following(uint64_t bits, uint64_t &previous) {
  uint64_t moved = bits << 1 | previous >> 63;
  previous = bits;
  return moved;
}

inline CsvIndex index(const char *text, size_t at, size_t size, char separatorByte, char quoteByte, uint32_t *&bounds) {
  const Vector separator = splat(separatorByte), quote = splat(quoteByte);
  uint32_t *out = bounds;
  uint64_t carry = 0, irregular = 0, bare = 0, lineFeeds = 0, records = 0;
  uint64_t previousEnds = ~0ULL, previousClosing = 0, previousReturns = 0;
  for (; at < size; at += 64) {
    uint64_t quotes = find64(text + at, quote), feeds = find64(text + at, splat('\n'));
    uint64_t inside = prefixXor(quotes) ^ carry;
    carry = static_cast<int64_t>(inside) >> 63;
    uint64_t ends = (find64(text + at, separator) | feeds) & ~inside;
    uint64_t returns = find64(text + at, splat('\r')) & ~inside;
    uint64_t afterClosing = following(quotes & ~inside, previousClosing);
    uint64_t afterReturn = following(returns, previousReturns);
    irregular |= quotes & inside & ~(following(ends, previousEnds) | afterClosing);
    irregular |= (afterClosing & ~(ends | returns | quotes)) | (afterReturn & ~feeds);
    bare |= feeds & ~inside & ~afterReturn;
    lineFeeds += __builtin_popcountll(feeds);
    records += __builtin_popcountll(feeds & ~inside);
    out = writeOffsets(out, ends, at);
  }
  bounds = out;
  return {lineFeeds, records, irregular == 0, bare != 0, carry != 0};
}
