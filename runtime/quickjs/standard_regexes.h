// Makes QuickJS's own RegExp quick. The methods that match are replaced by ones that work on a string's
// storage in place, with PCRE2's JIT where it gives the same answer, and with QuickJS's matcher elsewhere.
//
// This serves standard JavaScript. Rhino's regexes, which differ, are in regexes.cpp.
#pragma once

#include "runtime/quickjs/handle.h"

#include <memory>

namespace ktrc::quickjs {

class StandardRegexes {
public:
  /// The context must outlive this, and serves for all of its runtime.
  explicit StandardRegexes(JSContext *js);
  ~StandardRegexes();

  /// Takes over the realm's opaque pointer.
  void install(JSContext *realm);

  class Methods;

private:
  std::unique_ptr<Methods> methods;
};

} // namespace ktrc::quickjs
