// The counters behind Kettle's "Finished processing (I=, O=, R=, W=, U=, E=)".
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace ktrc {

enum class Counter : uint8_t { Input, Output, Read, Written, Updated, Rejected, Errors };

constexpr std::array<std::string_view, 7> counterNames = {"input",   "output",   "read",  "written",
                                                          "updated", "rejected", "errors"};

struct Counters {
  std::array<int64_t, counterNames.size()> values = {};

  int64_t &operator[](Counter counter) { return values[static_cast<size_t>(counter)]; }
  int64_t operator[](Counter counter) const { return values[static_cast<size_t>(counter)]; }
};

} // namespace ktrc
