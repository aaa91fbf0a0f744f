// A library that exists only in shared form, loaded when it is first used. That way neither ktrc nor a static
// executable depends on it. An executable that may call one must be dynamic: see ir::requireSharedLibrary.
//
//   static SharedLibrary libpq("libpq.so.5");
//   KTRC_SHARED(libpq, PQexec)(connection, sql);
#pragma once

#include <atomic>

namespace ktrc {

class SharedLibrary {
public:
  constexpr explicit SharedLibrary(const char *fileName) : fileName(fileName) {}

  /// Throws if the library or the symbol is missing.
  void *find(const char *symbol);

private:
  const char *fileName;
  std::atomic<void *> handle = nullptr;
};

} // namespace ktrc

/// The library's function, with the type that its header declares. The library must be a global.
#define KTRC_SHARED(library, function)                                                                       \
  ([] {                                                                                                      \
    static auto *const found = reinterpret_cast<decltype(&(function))>((library).find(#function));           \
    return found;                                                                                            \
  }())
