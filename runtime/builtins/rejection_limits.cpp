// The limits of an error hop: how many rows, or what share of them, a step may reject.
#include "runtime/base/ascii.h"
#include "runtime/base/builtin.h"
#include "runtime/base/error.h"

#include <charconv>

namespace ktrc {
namespace {

struct RejectionLimits {
  int64_t mostRows;
  int64_t mostPercent;
  int64_t rowsBeforePercent;
  int64_t read = 0;
  int64_t rejected = 0;

  void check() const {
    if (mostRows > 0 && rejected > mostRows)
      stop(fmt::format(
          "Too many rows were rejected by the error handling: {} is the maximum, and {} were rejected",
          mostRows, rejected));
    if (mostPercent > 0 && read >= rowsBeforePercent && rejected * 100 > mostPercent * read)
      stop(fmt::format("The maximum of {} percent of rejected rows is exceeded: {} of {} were rejected",
                       mostPercent, rejected, read));
  }

  [[noreturn]] static void stop(std::string message) {
    throw Error(std::move(message), Severity::StopWithError);
  }
};

} // namespace

static int64_t readLimit(Str text) {
  text = trimAscii(text);
  int64_t limit = 0;
  if (!text.empty() && std::from_chars(text.begin(), text.end(), limit).ptr != text.end())
    fail("the error hop's limit '{}' is no whole number", text);
  return limit;
}

static RejectionLimits *create(Context &context, Str rows, Str percent, Str rowsBeforePercent) {
  return &context.arena.make<RejectionLimits>(
      RejectionLimits{readLimit(rows), readLimit(percent), readLimit(rowsBeforePercent)});
}

static void noteRead(RejectionLimits &limits) {
  ++limits.read;
  limits.check();
}

static void noteRejected(RejectionLimits &limits) {
  ++limits.rejected;
  limits.check();
}

KTRC_BUILTIN(rejections_create, create, Reads);
KTRC_BUILTIN(rejections_note_read, noteRead, Ordered);
KTRC_BUILTIN(rejections_note_rejected, noteRejected, Ordered);

} // namespace ktrc
