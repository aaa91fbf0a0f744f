#include "runtime/streamsets/record.h"

#include "runtime/base/ascii.h"
#include "runtime/base/error.h"
#include "runtime/number/big_number.h"
#include "runtime/number/java_number.h"
#include "runtime/time/date_format.h"

#include <algorithm>
#include <charconv>

namespace ktrc::streamsets {

using enum FieldType;

std::span<const Str> fieldTypeNames() {
  static constexpr Str names[] = {"BOOLEAN", "CHAR",       "BYTE",    "SHORT",    "INTEGER",  "LONG",
                                  "FLOAT",   "DOUBLE",     "DECIMAL", "DATE",     "DATETIME", "TIME",
                                  "STRING",  "BYTE_ARRAY", "MAP",     "LIST_MAP", "LIST"};
  return names;
}

FieldType fieldTypeNamed(Str name) {
  auto found = std::ranges::find(fieldTypeNames(), name);
  if (found == fieldTypeNames().end())
    fail("there is no field type {}", name);
  return static_cast<FieldType>(found - fieldTypeNames().begin());
}

Field Field::ofMembers(Arena &arena, std::span<const Member> members, FieldType type) {
  Member *copy = arena.allocateArray<Member>(members.size());
  std::ranges::copy(members, copy);
  return {type, false, static_cast<uint32_t>(members.size()), {.children = copy}};
}

const Field *Field::find(Str name) const {
  auto found = std::ranges::find(members(), name, &Member::name);
  return isMap() && found != members().end() ? &found->value : nullptr;
}

Field Field::with(Arena &arena, Str name, Field value) const {
  size_t at = type == List ? size : std::ranges::find(members(), name, &Member::name) - members().begin();
  Member *copy = arena.allocateArray<Member>(size + 1);
  std::ranges::copy(members(), copy);
  copy[at] = {name, value};
  return {type, false, size + (at == size), {.children = copy}};
}

Record &Record::edited(Arena &arena) const {
  Record &copy = arena.make<Record>(*this);
  copy.original = original ? original : this;
  return copy;
}

Str Record::id(Arena &arena) const {
  return number ? arena.copy(fmt::format("{}::{}", source, number)) : source;
}

Record &makeEvent(Arena &arena, Str type, int64_t version, Field root) {
  Member attributes[] = {
      {eventTypeAttribute, Field::ofText(arena.copy(type))},
      {"sdc.event.version", Field::ofText(javaIntegerText(arena, version))},
      {"sdc.event.creation_timestamp", Field::ofText(javaIntegerText(arena, currentMillis()))}};
  return arena.make<Record>(Record{
      .root = root, .attributes = Field::ofMembers(arena, attributes), .source = attributes[0].value.text()});
}

/// The double that prints with the float's shortest digits.
static double widened(double number) {
  char digits[32];
  std::from_chars(digits, std::to_chars(digits, std::end(digits), static_cast<float>(number)).ptr, number);
  return number;
}

Str textOf(Arena &arena, const Field &field) {
  if (field.isNull)
    return arena.copy(Str());
  if (field.isWhole())
    return javaIntegerText(arena, field.integer);
  if (field.isFloating())
    return javaNumberText(arena, field.type == Float ? widened(field.number) : field.number);
  if (field.isDate())
    return arena.copy(javaDateText(field.integer));
  if (field.type == Boolean)
    return arena.copy(field.integer ? "true" : "false");
  if (field.type == Decimal)
    return big::toString(arena, {field.text()});
  if (field.isContainer() || field.type == ByteArray)
    fail("a {} field has no text", nameOf(field.type));
  return field.text();
}

static std::optional<Field> toWhole(Arena &arena, const Field &field, FieldType type) {
  int unused = type == Byte ? 56 : type == Short ? 48 : type == Integer ? 32 : 0;
  auto narrowed = [&](int64_t value) { return value << unused >> unused; };
  int64_t value = field.integer;
  if (field.type == String) {
    Str text = field.text().substr(field.text().starts_with('+'));
    auto [end, problem] = std::from_chars(text.begin(), text.end(), value);
    if (problem != std::errc() || end != text.end() || narrowed(value) != value)
      return std::nullopt;
  } else if (field.isFloating()) {
    value = truncateToLong(field.number);
    value = type == Long ? value : std::clamp<int64_t>(value, INT32_MIN, INT32_MAX);
  } else if (field.type == Decimal) {
    value = big::toInteger(arena, {field.text()});
  } else if (!field.isWhole() && field.type != Boolean && !(field.isDate() && type == Long)) {
    return std::nullopt;
  }
  return Field::of(type, narrowed(value));
}

static std::optional<BigNumber> toDecimal(Arena &arena, const Field &field) {
  if (field.type == Decimal)
    return BigNumber{field.text()};
  if (field.type == String || field.isNumeric())
    return big::parse(arena, trimAscii(textOf(arena, field)));
  return std::nullopt;
}

static std::optional<Field> tryToConvert(Arena &arena, const Field &field, FieldType type) {
  Field target = Field::null(type);
  if (target.isWhole())
    return toWhole(arena, field, type);
  if (target.isFloating() && (field.isFloating() || field.isWhole())) {
    double value = field.isWhole() ? static_cast<double>(field.integer) : field.number;
    return Field::ofNumber(type == Float ? static_cast<float>(value) : value, type);
  }
  if (target.isNumeric()) {
    std::optional<BigNumber> exact = toDecimal(arena, field);
    if (!exact)
      return std::nullopt;
    return type == Decimal ? Field::ofText(exact->encoded, type)
                           : converted(arena, Field::ofNumber(big::toDouble(arena, *exact)), type);
  }
  if (target.isDate() && (field.isDate() || field.type == Long))
    return Field::of(type, field.integer);
  if (type == String)
    return Field::ofText(textOf(arena, field));
  if (type == Boolean && field.type == String)
    return Field::ofFlag(equalsIgnoringAsciiCase(field.text(), "true"));
  if (type == Boolean && field.isNumeric())
    return Field::ofFlag(converted(arena, field, Integer).integer != 0);
  if (type == Char && field.type == String && field.size > 0) {
    size_t end = 1;
    while (end < field.size && (field.data[end] & 0xC0) == 0x80)
      ++end;
    return Field::ofText(field.text().substr(0, end), Char);
  }
  if (target.isContainer() && field.isMap())
    return Field::ofMembers(arena, field.members(), type);
  return std::nullopt;
}

Field converted(Arena &arena, const Field &field, FieldType type) {
  if (field.type == type)
    return field;
  if (field.isNull)
    return Field::null(type);
  if (std::optional<Field> result = tryToConvert(arena, field, type))
    return *result;
  fail("cannot convert the {}{} to {}", nameOf(field.type),
       field.type == String ? fmt::format(" '{}'", field.text()) : "", nameOf(type));
}

} // namespace ktrc::streamsets
