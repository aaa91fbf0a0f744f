// Which vector instructions kernels may use. Executables run on any x86-64-v2 CPU and choose at run time.
#pragma once

#include <cstdint>

namespace ktrc {

enum class VectorLevel : uint8_t { Sse, Avx2, Avx512 };

/// The widest that the CPU has. KTRC_VECTOR=sse|avx2|avx512 in the environment caps it.
VectorLevel vectorLevel();

} // namespace ktrc

/// What a function may use once `vectorLevel` has reached the level.
#define KTRC_TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2,lzcnt,pclmul")))
#define KTRC_TARGET_AVX512 __attribute__((target("avx512f,avx512bw,avx512vl,avx512dq,bmi,bmi2,lzcnt,pclmul")))
