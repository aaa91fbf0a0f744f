// The kernel is written once, with vector extensions, and inlined into a function for each instruction set.
// A lane whose message ends takes the next one, so any mix of lengths keeps the lanes busy.
#include "runtime/digest/md5_lanes.h"

#include <algorithm>
#include <cstring>
#include <utility>

#define KTRC_KERNEL [[gnu::always_inline]] inline

namespace ktrc {
namespace {

constexpr int64_t blockSize = 64;
/// A block ends its message if the padding's first byte and the length fit after the bytes left.
constexpr int64_t mostBytesInLastBlock = blockSize - 9;
static_assert(blockSize <= overread);

/// RFC 1321: the integer part of 2^32 * |sin(step + 1)|.
constexpr uint32_t sines[64] = {
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
    0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
    0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
    0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
    0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
    0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
    0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
    0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391};
constexpr int rotations[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
constexpr uint32_t initialState[4] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};

/// `width` lanes fill a register. Several registers are worked side by side to hide latency.
template <size_t width, size_t registers>
class Md5Lanes {
public:
  KTRC_KERNEL void run(const Value *messages, size_t stride, size_t count, char *digests) {
    for (size_t started = 0, finished = 0; finished < count;) {
      for (size_t lane = 0; lane < lanes; ++lane) {
        if (!digestOf[lane] && started < count) {
          start(lane, messages[started * stride], digests + started * md5Size);
          ++started;
        }
        loadBlock(lane);
      }
      for (size_t i = 0; i < registers; ++i)
        transpose(i);
      compress(std::make_index_sequence<64>());
      for (size_t lane = 0; lane < lanes; ++lane)
        finished += advance(lane);
    }
  }

private:
  static constexpr size_t lanes = width * registers;
  typedef uint32_t Words __attribute__((vector_size(4 * width)));
  typedef int8_t Octets __attribute__((vector_size(4 * width)));

  KTRC_KERNEL void start(size_t lane, const Value &message, char *digest) {
    next[lane] = message.data;
    left[lane] = message.size;
    sizes[lane] = message.size;
    digestOf[lane] = digest;
  }

  /// Copies the lane's next block, with the padding's first byte and zeros in place of what is past the end.
  KTRC_KERNEL void loadBlock(size_t lane) {
    static constexpr int8_t positions[blockSize] = {
        0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
        22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43,
        44, 45, 46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 63};
    auto end = static_cast<int8_t>(std::clamp<int64_t>(left[lane], -1, blockSize));
    const void *from = end > 0 ? static_cast<const void *>(next[lane]) : positions;
#pragma unroll
    for (size_t at = 0; at < blockSize; at += sizeof(Octets)) {
      Octets bytes, position;
      std::memcpy(&bytes, static_cast<const char *>(from) + at, sizeof bytes);
      std::memcpy(&position, positions + at, sizeof position);
      bytes = (bytes & (position < end)) | ((position == end) & int8_t{-128});
      std::memcpy(reinterpret_cast<char *>(words) + lane * blockSize + at, &bytes, sizeof bytes);
    }
    bytesLeft[lane] = static_cast<uint32_t>(std::max<int64_t>(left[lane], 0));
  }

  /// One perfect shuffle of a register's blocks, which rotates the bits of each word's index by one.
  template <size_t... i>
  KTRC_KERNEL static void shuffle(Words (&block)[16], std::index_sequence<i...>) {
    Words zipped[16];
#pragma unroll
    for (size_t row = 0; row < 8; ++row) {
      zipped[2 * row] = __builtin_shufflevector(block[row], block[row + 8], (i / 2 + i % 2 * width)...);
      zipped[2 * row + 1] =
          __builtin_shufflevector(block[row], block[row + 8], (width / 2 + i / 2 + i % 2 * width)...);
    }
#pragma unroll
    for (size_t row = 0; row < 16; ++row)
      block[row] = zipped[row];
  }

  /// Turns a block for each lane into a vector for each word, adds lengths, and resets lanes that start.
  KTRC_KERNEL void transpose(size_t i) {
#pragma unroll
    for (size_t done = 1; done < width; done *= 2)
      shuffle(words[i], std::make_index_sequence<width>());
    Words size, remaining;
    std::memcpy(&size, sizes + i * width, sizeof size);
    std::memcpy(&remaining, bytesLeft + i * width, sizeof remaining);
    Words isLast = remaining <= uint32_t{mostBytesInLastBlock}, isFirst = remaining == size;
    words[i][14] |= isLast & (size << 3);
    words[i][15] |= isLast & (size >> 29);
#pragma unroll
    for (size_t part = 0; part < 4; ++part)
      state[part][i] = (isFirst & initialState[part]) | (~isFirst & state[part][i]);
  }

  template <size_t step>
  KTRC_KERNEL void mix(Words (&working)[4][registers]) const {
    constexpr size_t round = step / 16;
    constexpr size_t word = (round == 0   ? step
                             : round == 1 ? 5 * step + 1
                             : round == 2 ? 3 * step + 5
                                          : 7 * step) %
                            16;
    constexpr int rotation = rotations[round][step % 4];
#pragma unroll
    for (size_t i = 0; i < registers; ++i) {
      Words &a = working[-step % 4][i];
      Words b = working[(1 - step) % 4][i], c = working[(2 - step) % 4][i], d = working[(3 - step) % 4][i];
      a += words[i][word] + sines[step];
      a += round == 0   ? d ^ (b & (c ^ d))
           : round == 1 ? c ^ (d & (b ^ c))
           : round == 2 ? b ^ c ^ d
                        : c ^ (b | ~d);
      a = b + (a << rotation | a >> (32 - rotation));
    }
  }

  template <size_t... step>
  KTRC_KERNEL void compress(std::index_sequence<step...>) {
    Words working[4][registers];
    std::memcpy(working, state, sizeof state);
    (mix<step>(working), ...);
#pragma unroll
    for (size_t i = 0; i < 4 * registers; ++i)
      state[i % 4][i / 4] += working[i % 4][i / 4];
  }

  /// Returns whether that ended the lane's message.
  KTRC_KERNEL bool advance(size_t lane) {
    if (left[lane] > mostBytesInLastBlock) {
      left[lane] -= blockSize;
      next[lane] += blockSize;
      return false;
    }
    char *digest = std::exchange(digestOf[lane], nullptr);
    if (!digest)
      return false;
#pragma unroll
    for (size_t part = 0; part < 4; ++part)
      std::memcpy(digest + 4 * part, reinterpret_cast<const char *>(state[part]) + 4 * lane, 4);
    return true;
  }

  Words words[registers][16];
  Words state[4][registers] = {};
  uint32_t sizes[lanes] = {};
  uint32_t bytesLeft[lanes];
  /// Negative once only padding is left.
  int64_t left[lanes] = {};
  const char *next[lanes] = {};
  /// Null in an idle lane.
  char *digestOf[lanes] = {};
};

void md5WithSse(const Value *messages, size_t stride, size_t count, char *digests) {
  Md5Lanes<4, 3> lanes;
  lanes.run(messages, stride, count, digests);
}

KTRC_TARGET_AVX2 void md5WithAvx2(const Value *messages, size_t stride, size_t count, char *digests) {
  Md5Lanes<8, 3> lanes;
  lanes.run(messages, stride, count, digests);
}

[[clang::min_vector_width(512)]] KTRC_TARGET_AVX512 void md5WithAvx512(const Value *messages, size_t stride,
                                                                       size_t count, char *digests) {
  Md5Lanes<16, 3> lanes;
  lanes.run(messages, stride, count, digests);
}

} // namespace

void md5OfEach(const Value *messages, size_t stride, size_t count, char *digests, VectorLevel level) {
  auto kernel = level == VectorLevel::Avx512 ? md5WithAvx512
                : level == VectorLevel::Avx2 ? md5WithAvx2
                                             : md5WithSse;
  kernel(messages, stride, count, digests);
}

} // namespace ktrc
