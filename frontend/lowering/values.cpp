// Conversions between the types of fields. Those that involve text are in value_text.cpp.
#include "frontend/lowering/value_text.h"

namespace ktrc::frontend {

using ir::Ref;

Field materialize(StageBuilder &b, const Field &field) {
  if (!field.meta.lazySource)
    return field;
  FieldMeta source = *field.meta.lazySource;
  source.name = field.meta.name;
  source.type = field.meta.type;
  Field result{field.meta, parseText(b, field.value, source)};
  result.meta.formerLazyMask = source.mask;
  result.meta.lazySource = nullptr;
  return result;
}

static Ref usesTimestampUnit(StageBuilder &b, std::string_view unit) {
  return b.once([&] { return b.call("convert.uses_timestamp_unit", {b.string(unit)}); });
}

/// Most conversions go through an Integer. A fraction is cut off.
static Ref toInteger(StageBuilder &b, Ref value, Type from) {
  switch (from) {
  case Type::Number:
    return b.call("number.truncate", {value});
  case Type::BigNumber:
    return b.call("big.to_integer", {value});
  case Type::Timestamp:
    return b.call("convert.timestamp_to_integer", {value, usesTimestampUnit(b, "NANOSECONDS")});
  case Type::Integer:
    return value;
  default:
    return b.callAs(Type::Integer, "value.reinterpret", {value});
  }
}

static Ref fromInteger(StageBuilder &b, Ref value, Type to) {
  switch (to) {
  case Type::Number:
    return b.call("integer.to_number", {value});
  case Type::BigNumber:
    return b.call("big.of_integer", {value});
  case Type::Boolean:
    return b.call("integer.to_boolean", {value});
  case Type::Timestamp:
    return b.call("convert.integer_to_timestamp", {value, usesTimestampUnit(b, "MILLISECONDS")});
  case Type::Date:
    return b.callAs(Type::Date, "value.reinterpret", {value});
  default:
    return value;
  }
}

/// Neither type is String.
static Ref convertValue(StageBuilder &b, const Field &field, Type to) {
  Type from = field.meta.type;
  Ref value = field.value;
  if (from == to)
    return value;
  if (from == Type::Binary || to == Type::Binary || (from == Type::Boolean && isInstant(to)) ||
      (isInstant(from) && to == Type::Boolean)) {
    return b.callAs(
        to, "convert.refuse",
        {value, b.string(field.meta.name), b.string(kettleTypeName(from)), b.string(kettleTypeName(to))});
  }
  if (isInstant(from) && isInstant(to))
    return b.call(to == Type::Date ? "convert.timestamp_to_date" : "convert.date_to_timestamp", {value});
  if (from == Type::Number && to == Type::Integer)
    return b.call("number.round", {value});
  if (from == Type::Number && to == Type::BigNumber)
    return b.call("big.of_number", {value});
  if (from == Type::BigNumber && to == Type::Number)
    return b.call("big.to_number", {value});
  if (from == Type::BigNumber && to == Type::Boolean)
    return fromInteger(b, b.call("big.sign", {value}), to);
  return fromInteger(b, toInteger(b, value, from), to);
}

Ref valueAs(StageBuilder &b, const Field &lazyField, Type type) {
  if (type == Type::Void)
    type = Type::String;
  if (lazyField.meta.type == Type::Void)
    return b.null(type);
  Field field = materialize(b, lazyField);
  if (type == Type::String)
    return formatField(b, field);
  if (field.meta.type == Type::String)
    return readAs(b, field.value, field.meta, type);
  return convertValue(b, field, type);
}

Ref convertTo(StageBuilder &b, const Field &field, const FieldMeta &target) {
  if (field.meta.type == Type::String && target.type == Type::Timestamp)
    return readAs(b, valueAs(b, field, Type::String), target, target.type);
  return valueAs(b, field, target.type);
}

/// The value, or null where Kettle takes it for null.
static Ref presentValue(StageBuilder &b, Ref value) {
  std::optional<Value> constant = b.constantValue(value);
  if (b.typeOf(value) != Type::String || (constant && constant->size > 0))
    return value;
  return b.call("convert.empty_to_null", {value});
}

Ref isNullOrEmpty(StageBuilder &b, const Field &field) {
  return b.call("value.is_null", {presentValue(b, materialize(b, field).value)});
}

namespace {

/// Two fields brought to one type, each null where Kettle takes it for null.
struct Operands {
  Operands(StageBuilder &b, const Field &leftField, const Field &rightField) : b(b) {
    Field first = materialize(b, leftField), second = materialize(b, rightField);
    if (first.meta.type == Type::Void ||
        (first.meta.type == Type::Integer && second.meta.type == Type::Number))
      first = {second.meta, convertTo(b, first, second.meta)};
    else if (first.meta.type != second.meta.type)
      second.value = convertTo(b, second, first.meta);
    type = first.meta.storedType();
    ignoresCase = first.meta.caseInsensitive;
    left = prepare(first.value, first.meta);
    right = prepare(second.value, first.meta);
  }

  Ref prepare(Ref value, const FieldMeta &meta) const {
    if (type == Type::String)
      return trimText(b, presentValue(b, value), meta.trim);
    return type == Type::Date || type == Type::Boolean ? toInteger(b, value, type) : value;
  }

  std::string_view comparison() const {
    switch (type) {
    case Type::String:
      return ignoresCase ? "string.compare_ignoring_case" : "string.compare";
    case Type::Number:
      return "number.compare";
    case Type::BigNumber:
      return "big.compare";
    case Type::Timestamp:
      return "convert.compare_timestamps";
    case Type::Binary:
      return "convert.compare_binary";
    default:
      return "integer.compare";
    }
  }

  Ref compareNulls() const { return b.call("convert.compare_nulls", {left, right}); }
  Ref compare() const {
    return b.call("value.or_else", {b.call(comparison(), {left, right}), compareNulls()});
  }

  StageBuilder &b;
  Type type;
  bool ignoresCase;
  Ref left;
  Ref right;
};

} // namespace

Ref compareFields(StageBuilder &b, const Field &left, const Field &right) {
  return Operands(b, left, right).compare();
}

Ref equalFields(StageBuilder &b, const Field &left, const Field &right) {
  Operands operands(b, left, right);
  if (operands.type != Type::String || operands.ignoresCase)
    return b.call("integer.equal", {operands.compare(), b.integer(0)});
  return b.call("value.or_else", {b.call("string.equal", {operands.left, operands.right}),
                                  b.call("integer.equal", {operands.compareNulls(), b.integer(0)})});
}

} // namespace ktrc::frontend
