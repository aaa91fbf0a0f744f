#include "runtime/base/shared_library.h"

#include "runtime/base/error.h"

#include <dlfcn.h>

namespace ktrc {

void *SharedLibrary::find(const char *symbol) {
  if (!handle)
    handle = dlopen(fileName, RTLD_LAZY);
  void *found = handle ? dlsym(handle, symbol) : nullptr;
  if (!found)
    throw Error(fmt::format("cannot use the library {}: {}", fileName, dlerror()), Severity::Fatal);
  return found;
}

} // namespace ktrc
