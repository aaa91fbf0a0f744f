// Reads a whole file in bounded memory.
#pragma once

#include "runtime/base/function_ref.h"
#include "runtime/io/input_file.h"

namespace ktrc {

inline void forEachPiece(std::string_view path, FunctionRef<void(std::string_view)> take) {
  InputFile file{std::string(path)};
  char buffer[32 << 10];
  while (size_t size = file.read(buffer, sizeof buffer))
    take({buffer, size});
}

} // namespace ktrc
