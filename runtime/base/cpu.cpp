#include "runtime/base/cpu.h"

#include <algorithm>
#include <cstdlib>
#include <string_view>

namespace ktrc {

static VectorLevel levelOfCpu() {
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("pclmul"))
    return VectorLevel::Sse;
  bool hasAvx512 = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
                   __builtin_cpu_supports("avx512dq");
  return hasAvx512 ? VectorLevel::Avx512 : VectorLevel::Avx2;
}

static VectorLevel levelAllowed() {
  const char *setting = std::getenv("KTRC_VECTOR");
  std::string_view name = setting ? setting : "";
  return name == "sse" ? VectorLevel::Sse : name == "avx2" ? VectorLevel::Avx2 : VectorLevel::Avx512;
}

VectorLevel vectorLevel() {
  static const VectorLevel level = std::min(levelOfCpu(), levelAllowed());
  return level;
}

} // namespace ktrc
