// The inlined number conversions give what DecimalFormat's general code gives, for good and bad input.
// RUN: unit-number_fast_paths
#include "runtime/base/builtin.h"
#include "runtime/base/error.h"
#include "runtime/base/function_ref.h"
#include "runtime/convert/number_converter.h"
#include "runtime/locale/locale.h"

#include <cstdio>
#include <random>

using namespace ktrc;

extern "C" Builtin::Function ktrc_convert_format_integer, ktrc_convert_format_number,
    ktrc_convert_parse_integer, ktrc_convert_parse_number;

static Value call(Builtin::Function *function, Context &context, const void *converter, Value argument) {
  std::array arguments = {Value::ofObject(converter), argument};
  Value result;
  function(context, arguments.data(), arguments.size(), result);
  return result;
}

/// The bits of the result, or nothing for an error.
static std::optional<int64_t> outcome(FunctionRef<Value()> code) {
  try {
    return code().integer;
  } catch (const Error &) {
    return std::nullopt;
  }
}

template <class T>
static bool printsAlike(Builtin::Function *fast, Context &context, const NumberWriter &writer,
                        const DecimalFormat &format, T value) {
  TextBuilder expected = TextBuilder::start(context.arena, 0);
  format.format(context.arena, expected, value);
  return call(fast, context, &writer, Cell<T>::make(value)).text() == expected.view();
}

static bool readsAlike(Context &context, const NumberReader &reader, Str text) {
  auto fast = [&](Builtin::Function *function) {
    return outcome([&] { return call(function, context, &reader, Value::ofText(text)); });
  };
  return fast(ktrc_convert_parse_integer) ==
             outcome([&] { return Value::ofInteger(reader.readInteger(context.arena, text).value_or(0)); }) &&
         fast(ktrc_convert_parse_number) ==
             outcome([&] { return Value::ofNumber(reader.readNumber(context.arena, text).value_or(0)); });
}

int main() {
  std::minstd_rand random;
  for (const char *mask : {"#", "0.00", "#.##", "#.00", "0.0###", "#,##0.00", "####0.0#########", "0."}) {
    Attr description = Attr::dict({{"mask", mask}, {"type", "number"}});
    NumberReader reader(description);
    NumberWriter writer(description, -1);
    DecimalFormat format(mask, NumberSymbols(Locale::byDefault()));
    Context context;
    for (int i = 0; i < 2000; ++i) {
      int64_t whole = (static_cast<int64_t>(random()) - INT32_MAX / 2) >> random() % 31;
      double number = static_cast<double>(whole) / powersOfTen[random() % 6];
      std::string text(1 + random() % 9, ' ');
      for (char &c : text)
        c = "00123456789..-/:\xC3"[random() % 17];
      if (!printsAlike(ktrc_convert_format_integer, context, writer, format, whole) ||
          !printsAlike(ktrc_convert_format_number, context, writer, format, number) ||
          !readsAlike(context, reader, context.arena.copy(text))) {
        std::printf("under `%s`, %ld, %.17g or `%s` differs\n", mask, whole, number, text.c_str());
        return 1;
      }
    }
  }
}
