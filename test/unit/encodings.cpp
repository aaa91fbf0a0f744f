// Each vector kernel validates UTF-8 as the scalar decoder does, and every charset reads what it writes.
// RUN: env KTRC_VECTOR=sse unit-encodings && env KTRC_VECTOR=avx2 unit-encodings && unit-encodings
#include "runtime/encoding/charset.h"
#include "runtime/encoding/encoding.h"

#include <cstdio>
#include <random>

using namespace ktrc;

static bool validatorAgreesWithDecoder() {
  constexpr std::string_view pieces[] = {"a", "é", "語", "😀", "\xED\x9F\xBF", "\xF4\x8F\xBF\xBF"};
  constexpr unsigned char edges[] = {0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF,
                                     0xC1, 0xC2, 0xE0, 0xED, 0xF0, 0xF4, 0xF5};
  std::minstd_rand random;
  for (int round = 0; round < 200'000; ++round) {
    std::string text;
    for (size_t count = random() % 70; count > 0; --count)
      text += pieces[random() % std::size(pieces)];
    if (!text.empty() && round % 4 != 0)
      text[random() % text.size()] = static_cast<char>(edges[random() % std::size(edges)]);
    std::string decoded(3 * text.size(), '\0');
    Encoding::utf8().decodePiece(text, decoded.data(), true);
    if (isValidUtf8(text) != (decoded.find(Encoding::invalidMark) == std::string::npos))
      return std::printf("the validator is wrong in round %d\n", round), false;
  }
  return true;
}

static bool charsetsReadWhatTheyWrite() {
  Arena arena;
  for (const Charset &charset : allCharsets()) {
    Encoding encoding = *Encoding::find(charset.name);
    // This program does not link the large tables; random-csv.test covers them.
    if (!encoding.tableSymbol().empty())
      continue;
    Str expected = charset.scheme == Scheme::SingleByte ? "Line 1\n?" : "Line 1\n😀";
    if (encoding.decode(arena, encoding.encode(arena, arena.copy("Line 1\n😀"))) != expected)
      return std::printf("%s changes text\n", charset.name.data()), false;
  }
  return Encoding::named("Cp1252").encode(arena, arena.copy("€é")) == "\x80\xE9";
}

int main() { return validatorAgreesWithDecoder() && charsetsReadWhatTheyWrite() ? 0 : 1; }
