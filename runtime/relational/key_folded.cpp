// Text in a key that ignores case. It is apart so that other keys do not link Unicode's tables.
#include "runtime/relational/key.h"
#include "runtime/text/case.h"

namespace ktrc {

char *encodeFoldedKeyText(char *to, Str text) noexcept {
  thread_local Arena scratch;
  scratch.reset();
  return encodeUnusualKeyText(to, foldCase(scratch, text));
}

} // namespace ktrc
