// Binary values from and to text, and their order.
#include "runtime/base/builtin.h"
#include "runtime/encoding/encoding.h"

#include <algorithm>

namespace ktrc {

static const Encoding &makeEncoding(Context &context, Str name) {
  return context.arena.make<Encoding>(Encoding::named(name));
}
static Bytes parseBinary(Context &context, const Encoding &encoding, Str text) noexcept {
  return {encoding.encode(context.arena, text)};
}
static Str formatBinary(Context &context, const Encoding &encoding, Bytes bytes) noexcept {
  return encoding.decode(context.arena, bytes.view);
}
static bool extendsAscii(const Encoding &encoding) noexcept { return encoding.extendsAscii(); }
KTRC_BUILTIN(convert_encoding, makeEncoding, PerRun);
KTRC_BUILTIN(convert_encoding_extends_ascii, extendsAscii, PerRun);
KTRC_BUILTIN(convert_parse_binary, parseBinary, PerRun);
KTRC_BUILTIN(convert_format_binary, formatBinary, PerRun);

/// Shorter comes first, and bytes are signed.
static int64_t compareBinary(Bytes a, Bytes b) noexcept {
  if (a.view.size() != b.view.size())
    return std::ssize(a.view) - std::ssize(b.view);
  auto [x, y] = std::ranges::mismatch(a.view, b.view);
  return x == a.view.end() ? 0 : static_cast<signed char>(*x) - static_cast<signed char>(*y);
}
KTRC_BUILTIN(convert_compare_binary, compareBinary, Pure);

} // namespace ktrc
