// Every MD5 kernel that this CPU can run agrees with OpenSSL, for any count and mix of lengths.
// RUN: unit-md5_lanes
#include "runtime/digest/md5_lanes.h"

#include "runtime/digest/digest.h"

#include <cstdio>
#include <random>
#include <vector>

using namespace ktrc;

static bool agreesWithOpenSsl(const std::vector<Value> &messages, VectorLevel level) {
  Arena arena;
  char *digests = arena.allocate(messages.size() * md5Size);
  md5OfEach(messages.data(), 1, messages.size(), digests, level);
  for (size_t i = 0; i < messages.size(); ++i) {
    Digest expected(DigestKind::Md5);
    expected.add(messages[i].text());
    if (expected.finish(arena) != Str(digests + i * md5Size, md5Size)) {
      std::printf("level %d: message %zu of %zu, of %u bytes, differs\n", static_cast<int>(level), i,
                  messages.size(), messages[i].size);
      return false;
    }
  }
  return true;
}

int main() {
  constexpr size_t longest = 5000;
  std::minstd_rand random;
  std::vector<char> noise(2 * longest + overread);
  for (char &byte : noise)
    byte = static_cast<char>(random());
  auto message = [&](size_t size) { return Value::ofText({noise.data() + random() % longest, size}); };

  std::vector<std::vector<Value>> batches = {{Value(), message(3), Value()}, {}};
  for (size_t size = 0; size <= 300; ++size)
    batches[1].push_back(message(size));
  for (size_t count = 0; count <= 150; ++count) {
    batches.emplace_back();
    for (size_t i = 0; i < count; ++i)
      batches.back().push_back(message(random() % (random() % 20 == 0 ? longest : 130)));
  }

  for (VectorLevel level : {VectorLevel::Sse, VectorLevel::Avx2, VectorLevel::Avx512})
    for (const std::vector<Value> &batch : batches)
      if (level <= vectorLevel() && !agreesWithOpenSsl(batch, level))
        return 1;
}
