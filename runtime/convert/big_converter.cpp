// BigNumber fields from and to text. They have this file so that other executables need not link GMP.
#include "runtime/base/builtin.h"
#include "runtime/base/error.h"
#include "runtime/convert/number_converter.h"
#include "runtime/number/big_number.h"

namespace ktrc {

std::optional<BigNumber> NumberReader::readBigNumber(Arena &arena, Str text) const {
  text = field.trimmed(text);
  if (text.empty())
    return std::nullopt;
  std::optional<ParsedNumber> number = tryParse(arena, text);
  std::optional<BigNumber> result;
  try {
    if (number && number->kind == ParsedNumber::Kind::Finite) {
      Digits digits = number->digits;
      int64_t writtenScale = digits.count - digits.point;
      digits.point -= format.multiplierExponent;
      result = big::stripZeros(arena, big::ofDigits(arena, digits), writtenScale);
    } else {
      result = big::parse(arena, text);
    }
  } catch (const Error &) {
    field.refuse(text, "has an exponent that is out of range");
  }
  if (!result)
    refuse(text);
  return result;
}

TextBuilder NumberWriter::append(Arena &arena, TextBuilder out, BigNumber value) const {
  // The digits get an arena of their own, since `arena` may hold nothing but the text.
  thread_local Arena scratch;
  scratch.reset();
  format.format(arena, out, big::digitsOf(scratch, value));
  return out;
}

static std::optional<BigNumber> parseBig(Context &context, const NumberReader &reader, Str text) {
  return reader.readBigNumber(context.arena, text);
}
static Str formatBig(Context &context, const NumberWriter &writer, BigNumber value) noexcept {
  return writer.append(context.arena, TextBuilder::start(context.arena, 64), value).finish(context.arena);
}
static TextBuilder appendBig(Context &context, TextBuilder out, const NumberWriter &writer,
                             std::optional<BigNumber> value) {
  return value ? writer.append(context.lines, out, *value) : out;
}
KTRC_BUILTIN(convert_parse_big, parseBig, PerRun);
KTRC_BUILTIN(convert_format_big, formatBig, PerRun);
KTRC_BUILTIN(convert_append_big, appendBig, Reads);

} // namespace ktrc
