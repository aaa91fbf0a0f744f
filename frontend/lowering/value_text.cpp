// Fields from and to text. Masks are compiled once, in the stage's setup, into objects of runtime/convert.
#include "frontend/lowering/value_text.h"

#include "runtime/base/error.h"
#include "runtime/number/decimal_format.h"
#include "runtime/time/date_format.h"

namespace ktrc::frontend {

using ir::Ref;

/// Describes the conversion between the field's text and `type`.
static Attr describe(const FieldMeta &meta, Type type) {
  Attr format = Attr::dict({{"name", meta.name}, {"type", typeName(type)}});
  auto setIf = [&](bool applies, std::string_view key, Attr value) {
    if (applies)
      format.set(key, std::move(value));
  };
  setIf(!meta.mask.empty(), "mask", meta.mask);
  setIf(meta.length >= 0, "length", meta.length);
  setIf(meta.trim == Trim::Left || meta.trim == Trim::Both, "trimLeft", true);
  setIf(meta.trim == Trim::Right || meta.trim == Trim::Both, "trimRight", true);
  if (isNumeric(type)) {
    // A new BigNumber has a decimal point in every locale.
    bool isBig = meta.type == Type::BigNumber;
    setIf(meta.decimalSymbol || isBig, "decimal", meta.decimalSymbol.value_or("."));
    setIf(meta.groupingSymbol || isBig, "grouping", meta.groupingSymbol.value_or(""));
    setIf(!meta.currencySymbol.value_or("").empty(), "currency", meta.currencySymbol.value_or(""));
    setIf(meta.defaultMaskOf != Type::Void, "defaultMaskOf", typeName(meta.defaultMaskOf));
    setIf(meta.precision >= 0, "precision", meta.precision);
    setIf(meta.lenientNumber || meta.numberLeniencyIsSet, "lenientNumber", meta.lenientNumber);
    std::optional<std::string> lazyMask = meta.lazySource ? meta.lazySource->mask : meta.formerLazyMask;
    setIf(type == Type::Number && !meta.mask.empty() && lazyMask && *lazyMask != meta.mask,
          "allFractionDigits", true);
  } else if (isInstant(type)) {
    setIf(meta.lenientDate, "lenientDate", true);
    setIf(!meta.locale.empty(), "locale", meta.locale);
    setIf(!meta.timeZone.empty(), "zone", meta.timeZone);
  }
  setIf(type == Type::Binary && !meta.encoding.empty(), "encoding", meta.encoding);
  return format;
}

Attr describeFormat(const FieldMeta &meta) {
  return describe(meta, meta.type == Type::Void ? Type::String : meta.type);
}

void checkMask(const Setting &where, std::string_view mask, Type type) {
  if (mask.empty())
    return;
  if (isInstant(type)) {
    if (std::string reason = DateFormat::checkMask(mask); !reason.empty())
      where.error("bad-mask", fmt::format("has the bad date mask `{}`: {}", mask, reason));
  } else if (isNumeric(type)) {
    try {
      DecimalFormat(mask, NumberSymbols(Locale::named("en")));
    } catch (const Error &error) {
      where.error("bad-mask", fmt::format("has a bad mask: {}", error.message));
    }
  }
}

/// For use in the setup.
static Ref lengthOf(StageBuilder &b, const FieldMeta &meta) {
  return meta.lengthAtRunTime ? meta.lengthAtRunTime(b) : b.integer(meta.length);
}

enum class Direction : uint8_t { Read, Write };

static Ref makeConverter(StageBuilder &b, const FieldMeta &meta, Type type, Direction direction) {
  if (type == Type::Binary)
    return b.call("convert.encoding", {b.expanded(meta.encoding)});
  Ref format = b.settings(describe(meta, type));
  if (isInstant(type))
    return b.call("convert.date_converter", {format});
  if (direction == Direction::Read)
    return b.call("convert.number_reader", {format});
  return b.call("convert.number_writer", {format, lengthOf(b, meta)});
}

static Ref converter(StageBuilder &b, const FieldMeta &meta, Type type, Direction direction) {
  return b.once([&] {
    if (meta.inheritedMask != meta.mask)
      return makeConverter(b, meta, type, direction);
    FieldMeta fresh{.name = meta.name,
                    .type = meta.type,
                    .lenientDate = meta.lenientDate,
                    .locale = meta.locale,
                    .timeZone = meta.timeZone};
    fresh.defaultMaskOf = isNumeric(meta.type) ? meta.type : Type::Void;
    Ref name = b.string("KETTLE_COMPATIBILITY_SELECT_VALUES_TYPE_CHANGE_USES_TYPE_DEFAULTS");
    return b.choose(
        b.call("convert.is_switch_on", {b.currentStep(), name}),
        [&] { return makeConverter(b, fresh, type, direction); },
        [&] { return makeConverter(b, meta, type, direction); });
  });
}

/// The built-in `convert.ACTION_TYPE`.
static std::string conversion(std::string_view action, Type type) {
  return fmt::format("convert.{}_{}", action, type == Type::BigNumber ? "big" : typeName(type));
}

Ref trimText(StageBuilder &b, Ref text, Trim trim) {
  if (trim == Trim::None)
    return text;
  return b.call(trim == Trim::Both   ? "string.trim"
                : trim == Trim::Left ? "string.trim_left"
                                     : "string.trim_right",
                {text});
}

Ref readAs(StageBuilder &b, Ref text, const FieldMeta &meta, Type type) {
  if (type == Type::Boolean)
    return b.call("convert.parse_boolean", {trimText(b, text, meta.trim)});
  return b.call(conversion("parse", type), {converter(b, meta, type, Direction::Read), text});
}

static bool isText(const FieldMeta &meta) { return meta.type == Type::String || meta.type == Type::Void; }

Ref parseText(StageBuilder &b, Ref text, const FieldMeta &meta) {
  if (isText(meta) || meta.type == Type::Binary)
    text = b.call("convert.empty_to_null", {text});
  return isText(meta) ? trimText(b, text, meta.trim) : readAs(b, text, meta, meta.type);
}

Ref parseText(StageBuilder &b, Ref text, const FieldMeta &meta, Ref nullIf, Ref ifNull) {
  auto isAbsent = [&](Ref rule) { return b.constantValue(rule) && b.constantValue(rule)->size == 0; };
  Ref forString = b.boolean(isText(meta));
  text = isAbsent(nullIf) && isAbsent(ifNull)
             ? b.call("convert.drop_blank", {text, forString})
             : b.call("convert.null_rules", {text, nullIf, ifNull, forString});
  return isText(meta) ? trimText(b, text, meta.trim) : readAs(b, text, meta, meta.type);
}

FieldMeta retyped(FieldMeta meta, Type type) {
  if (meta.type == Type::BigNumber) {
    meta.decimalSymbol = meta.decimalSymbol.value_or(".");
    meta.groupingSymbol = meta.groupingSymbol.value_or("");
  }
  if (meta.type == Type::Integer || meta.type == Type::Binary)
    meta.precision = 0;
  else if (meta.type == Type::String || meta.type == Type::Boolean)
    meta.precision = -1;
  meta.type = type;
  meta.outputPadding = false;
  meta.currencySymbol.reset();
  meta.lazySource = nullptr;
  return meta;
}

Ref readReplacement(StageBuilder &b, Ref text, const FieldMeta &meta, const std::string &mask) {
  FieldMeta source = retyped(meta, Type::String);
  if (!mask.empty())
    source.mask = mask;
  return valueAs(b, {source, text}, meta.type);
}

/// Null stays null.
static Ref booleanText(StageBuilder &b, Ref value, Ref isLong) {
  Ref yes = b.once([&] { return b.call("value.select", {isLong, b.string("true"), b.string("Y")}); });
  Ref no = b.once([&] { return b.call("value.select", {isLong, b.string("false"), b.string("N")}); });
  Ref text = b.call("value.select", {value, yes, no});
  return b.call("value.select", {b.call("value.is_null", {value}), b.null(Type::String), text});
}

static bool isPadded(const FieldMeta &meta) {
  return meta.outputPadding && meta.type != Type::Timestamp && (meta.length > 0 || meta.lengthAtRunTime);
}

static Ref unpaddedText(StageBuilder &b, const Field &field) {
  const FieldMeta &meta = field.meta;
  if (isText(meta))
    return trimText(b, field.value, meta.trim);
  if (meta.type == Type::Boolean) {
    return booleanText(b, field.value,
                       b.once([&] { return b.call("integer.less", {b.integer(2), lengthOf(b, meta)}); }));
  }
  Ref value = meta.type == Type::Binary ? b.call("convert.empty_to_null", {field.value}) : field.value;
  return b.call(conversion("format", meta.type), {converter(b, meta, meta.type, Direction::Write), value});
}

Ref formatField(StageBuilder &b, const Field &field) {
  Ref text = unpaddedText(b, field);
  if (!isPadded(field.meta))
    return text;
  return b.call("convert.pad", {text, b.once([&] { return lengthOf(b, field.meta); })});
}

Ref appendFormatted(StageBuilder &b, Ref builder, const Field &lazyField) {
  Field field = materialize(b, lazyField);
  Type type = field.meta.type;
  if (isPadded(field.meta) || !(isNumeric(type) || isInstant(type)))
    return b.call("convert.append_string", {builder, formatField(b, field)});
  return b.call(conversion("append", type),
                {builder, converter(b, field.meta, type, Direction::Write), field.value});
}

Ref javaText(StageBuilder &b, const Field &lazyField) {
  Field field = materialize(b, lazyField);
  switch (field.meta.type) {
  case Type::Integer:
    return b.call("integer.java_text", {field.value});
  case Type::Number:
    return b.call("number.java_text", {field.value});
  case Type::BigNumber:
    return b.call("big.java_text", {field.value});
  case Type::Date:
    return b.call("convert.date_java_text", {field.value});
  case Type::Timestamp:
    return b.call("convert.timestamp_java_text", {field.value});
  case Type::Boolean:
    return booleanText(b, field.value, b.boolean(true));
  case Type::Binary:
    return unpaddedText(b, field);
  default:
    return field.value;
  }
}

Ref compatibleText(StageBuilder &b, const Field &field) {
  if (field.meta.type == Type::Integer || field.meta.type == Type::Number)
    return javaText(b, field);
  if (field.meta.type != Type::Date)
    return valueAs(b, field, Type::String);
  return formatField(b,
                     {{.type = Type::Date, .mask = "yyyy/MM/dd HH:mm:ss.SSS"}, materialize(b, field).value});
}

} // namespace ktrc::frontend
