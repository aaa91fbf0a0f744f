// Add constants. Unlike other steps it reads its values with Java's own parsers, not by Kettle's rules.
#include "frontend/lowering/values.h"
#include "frontend/steps/sources/declared_fields.h"
#include "runtime/base/ascii.h"

namespace ktrc::frontend {
namespace {

/// One number format and one date format serve all fields, so a field inherits what it leaves empty.
class ConstantReader {
public:
  explicit ConstantReader(StageBuilder &b) : b(b) {}

  ir::Ref read(const std::string &text, const FieldMeta &meta) {
    auto parse = [&](std::string_view builtin) {
      return b.once(
          [&] { return b.call(builtin, {b.string(text), b.string("The constant [" + meta.name + "]")}); });
    };
    switch (meta.type) {
    case Type::String:
      return b.string(text);
    case Type::Boolean:
      return b.boolean(equalsIgnoringAsciiCase(text, "Y") || equalsIgnoringAsciiCase(text, "TRUE"));
    case Type::Integer:
      return parse("setting.whole_number");
    case Type::BigNumber:
      return parse("setting.big_number");
    case Type::Timestamp:
      return parse("setting.timestamp");
    case Type::Number:
      return readInheriting(text, meta, numbers);
    case Type::Date:
      return readInheriting(text, meta, dates);
    default:
      return b.once([&] { return parseText(b, b.string(text), meta); });
    }
  }

private:
  ir::Ref readInheriting(const std::string &text, const FieldMeta &meta, FieldMeta &format) {
    format.name = meta.name;
    if (!meta.mask.empty())
      format.mask = meta.mask;
    for (auto symbol : {&FieldMeta::decimalSymbol, &FieldMeta::groupingSymbol, &FieldMeta::currencySymbol})
      if (!(meta.*symbol)->empty())
        format.*symbol = meta.*symbol;
    return b.once([&] { return parseText(b, b.string(text), format); });
  }

  StageBuilder &b;
  FieldMeta numbers = {.type = Type::Number,
                       .mask = "#,##0.###",
                       .decimalSymbol = "",
                       .groupingSymbol = "",
                       .lenientNumber = true};
  FieldMeta dates = {.type = Type::Date, .mask = "M/d/yy h:mm a", .lenientDate = true};
};

} // namespace

static void lowerConstant(Step &step) {
  step.transform([&](StageBuilder &b) {
    ConstantReader reader(b);
    for (const Setting &field : namedFields(step)) {
      FieldMeta meta = readDeclaredField(step, field);
      std::string text = field["nullif"].text();
      ir::Ref value = field["set_empty_string"].flag() ? emptyValue(b, meta.type)
                      : text.empty()                   ? b.null(meta.type)
                                                       : reader.read(text, meta);
      // The symbols serve only to read the value.
      meta.decimalSymbol = meta.groupingSymbol = meta.currencySymbol = std::nullopt;
      b.row.add(meta, value);
    }
  });
}
KTRC_STEP(Constant, lowerConstant);

} // namespace ktrc::frontend
