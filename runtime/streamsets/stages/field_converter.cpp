// Field Type Converter.
#include "runtime/base/ascii.h"
#include "runtime/encoding/encoding.h"
#include "runtime/number/big_number.h"
#include "runtime/number/decimal_format.h"
#include "runtime/streamsets/stage.h"
#include "runtime/time/date_format.h"

#include <algorithm>

namespace ktrc::streamsets {
namespace {

using enum FieldType;

struct Conversion {
  Field apply(Arena &arena, const Field &field) const {
    Field wanted = Field::null(target), result;
    if (field.isNull)
      return wanted;
    if (field.type == String && wanted.isNumeric())
      result = parseNumber(arena, field);
    else if (field.type == String && wanted.isDate())
      result = Field::of(target, parseDate(dates, field.text()));
    else if (field.type == String && target == ByteArray)
      result = Field::ofText(encoding.encode(arena, field.text()), ByteArray);
    else if (target == String && (field.isDate() || (field.type == Long && treatsAsDate)))
      result = Field::ofText(formatDate(arena, dates, field.integer));
    else if (target == String && field.type == ByteArray)
      result = Field::ofText(encoding.decode(arena, field.text()));
    else
      result = converted(arena, field, target);
    if (target == Decimal && scale != -1)
      return Field::ofText(big::setScale(arena, {result.text()}, scale, rounding).encoded, Decimal);
    return result;
  }

  /// Unlike Java, it takes only text that is a number throughout, and only one that fits.
  Field parseNumber(Arena &arena, const Field &field) const {
    Str text = trimAscii(field.text());
    std::optional<ParsedNumber> number = numbers.parse(text, arena.allocate(text.size()));
    if (!number || number->size < text.size() || number->kind != ParsedNumber::Kind::Finite ||
        number->lastGroupSize.value_or(3) != 3)
      fail("cannot convert the STRING '{}' to {}", field.text(), nameOf(target));
    BigNumber exact = big::ofDigits(arena, number->digits);
    Field result = converted(arena, Field::ofText(exact.encoded, Decimal), target);
    if (result.isWhole() && big::compare(big::ofInteger(arena, result.integer),
                                         big::setScale(arena, exact, 0, Rounding::Down)) != 0)
      fail("'{}' is too large for the type {}", field.text(), nameOf(target));
    return result;
  }

  std::vector<FieldPath> patterns;
  std::optional<FieldType> source;
  FieldType target;
  bool treatsAsDate;
  int64_t scale;
  Rounding rounding;
  Encoding encoding;
  DateFormat dates;
  DecimalFormat numbers;
};

class FieldConverter final : public Stage {
public:
  using Stage::Stage;

private:
  void prepare() override {
    constexpr Str roundings[] = {"ROUND_UP",      "ROUND_DOWN",      "ROUND_CEILING",  "ROUND_FLOOR",
                                 "ROUND_HALF_UP", "ROUND_HALF_DOWN", "ROUND_HALF_EVEN"};
    bool isByField = text("convertBy") == "BY_FIELD";
    for (const Attr &entry :
         settings[isByField ? "fieldTypeConverterConfigs" : "wholeTypeConverterConfigs"].items()) {
      std::string localeName(text(entry["dataLocale"]));
      std::ranges::replace(localeName, ',', '_');
      const Locale &locale = Locale::named(localeName.substr(0, localeName.find_last_not_of('_') + 1));
      conversions.push_back(
          {paths(entry["fields"]),
           isByField ? std::nullopt : std::optional(fieldTypeNamed(text(entry["sourceType"]))),
           fieldTypeNamed(text(entry["targetType"])), text(entry["treatInputFieldAsDate"]) == "true",
           integer(entry["scale"]),
           roundingNumbered(std::ranges::find(roundings, text(entry["decimalScaleRoundingStrategy"])) -
                            roundings),
           Encoding::named(text(entry["encoding"])),
           DateFormat(text(entry["mask"]), locale, TimeZone::byDefault(), true),
           DecimalFormat("#,##0.###", NumberSymbols(locale))});
    }
  }

  void process(Work &work, const Record &input) override {
    Arena &arena = work.context.arena;
    Record &record = input.edited(arena);
    record.root = rewriteFields(arena, input.root, [&](FieldPath path, Field field) -> std::optional<Field> {
      try {
        for (const Conversion &conversion : conversions)
          if (conversion.source == field.type ||
              std::ranges::any_of(conversion.patterns,
                                  [&](FieldPath pattern) { return matches(pattern, path); }))
            field = conversion.apply(arena, field);
      } catch (const Error &error) {
        fail("field {}: {}", pathText(arena, path), error.message);
      }
      return field;
    });
    emit(work, record);
  }

  std::vector<Conversion> conversions;
};

} // namespace

KTRC_OPERATOR(sdc_convert, FieldConverter);

} // namespace ktrc::streamsets
