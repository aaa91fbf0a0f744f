// MD5 of many messages at once. One digest is a single chain of dependent operations, so the only way to use
// vector instructions is to give each lane a message of its own.
#pragma once

#include "runtime/base/cpu.h"
#include "runtime/base/value.h"

namespace ktrc {

constexpr size_t md5Size = 16;

/// Writes `count` digests end to end. The messages are `stride` cells apart; a null counts as empty.
void md5OfEach(const Value *messages, size_t stride, size_t count, char *digests, VectorLevel level);

} // namespace ktrc
