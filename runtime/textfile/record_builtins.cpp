// What the stage after a text reader needs besides its fields: the quote byte, and a list of bad values.
#include "runtime/textfile/record_builtins.h"

#include "runtime/base/builtin.h"
#include "runtime/textfile/byte_search.h"
#include "runtime/textfile/records.h"

namespace ktrc {

Str undoubleQuotes(Arena &arena, Str text, char quote) noexcept {
  if (text.size() > 32 && findAny(text, 0, quote) == text.size())
    return text;
  char *start = arena.allocate(text.size()), *next = start;
  for (size_t at = 0; at < text.size();) {
    size_t plain = __builtin_ctz(findByte16(text.data() + at, quote) | 1 << 16);
    store16(next, load16(text.data() + at));
    bool isPair = plain < 16;
    next += std::min(plain + isPair, text.size() - at);
    at += plain + 2 * size_t{isPair};
  }
  return {start, next};
}

void failInvalidField(Str field, Str encoding) {
  Encoding::named(encoding).failInvalid(fmt::format("field `{}`", field));
}

static int64_t quoteByte(std::optional<Str> enclosure) noexcept {
  return quoteByteFor(enclosure.value_or(""));
}
KTRC_BUILTIN(record_quote, quoteByte, Pure);

namespace {
/// A field of the current row that could not be converted, and those before it.
struct BadField {
  const BadField *previous;
  Str label;
  Str message;
};
} // namespace

static const BadField *addBadField(Context &context, const BadField *previous, Str label,
                                   const Error &error) noexcept {
  return &context.arena.make<BadField>(BadField{previous, label, context.arena.copy(error.message)});
}

static int64_t countBadFields(const BadField *last) noexcept {
  return last ? 1 + countBadFields(last->previous) : 0;
}

template <Str BadField::*part>
static Str joinBadFields(Context &context, const BadField *last, Str separator) {
  TextBuilder joined = TextBuilder::start(context.arena, 0);
  if (last && last->previous) {
    joined.append(context.arena, joinBadFields<part>(context, last->previous, separator));
    joined.append(context.arena, separator);
  }
  if (last)
    joined.append(context.arena, last->*part);
  return joined.finish(context.arena);
}

KTRC_BUILTIN(faults_add, addBadField, Reads);
KTRC_BUILTIN(faults_count, countBadFields, Reads);
KTRC_BUILTIN(faults_labels, joinBadFields<&BadField::label>, Reads);
KTRC_BUILTIN(faults_messages, joinBadFields<&BadField::message>, Reads);

} // namespace ktrc
