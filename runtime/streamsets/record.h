// A StreamSets record: a tree of typed fields, with header attributes. In the IR it is one Object.
//
// Records lie in their batch's arena and never change. An edit copies the way from the root to the field, so
// lanes share records freely, and the record that left the origin is still there for the error stage.
#pragma once

#include "runtime/base/arena.h"
#include "runtime/base/function_ref.h"

#include <span>
#include <vector>

namespace ktrc::streamsets {

enum class FieldType : uint8_t {
  Boolean,
  Char,
  Byte,
  Short,
  Integer,
  Long,
  Float,
  Double,
  Decimal,
  Date,
  DateTime,
  Time,
  String,
  ByteArray,
  Map,
  ListMap,
  List,
};

/// StreamSets' spellings, such as "BYTE_ARRAY", in the order of the types.
std::span<const Str> fieldTypeNames();
inline Str nameOf(FieldType type) { return fieldTypeNames()[static_cast<size_t>(type)]; }
/// Throws for an unknown name.
FieldType fieldTypeNamed(Str name);

struct Member;

struct Field {
  FieldType type = FieldType::String;
  bool isNull = true;
  uint32_t size = 0;
  union {
    /// Also a Boolean, and the milliseconds of a date.
    int64_t integer = 0;
    double number;
    /// A Decimal is an encoded BigNumber.
    const char *data;
    const Member *children;
  };

  static Field null(FieldType type) { return {type}; }
  static Field of(FieldType type, int64_t integer) { return {type, false, 0, {.integer = integer}}; }
  static Field ofFlag(bool flag) { return of(FieldType::Boolean, flag); }
  static Field ofNumber(double number, FieldType type = FieldType::Double) {
    return {type, false, 0, {.number = number}};
  }
  static Field ofText(Str text, FieldType type = FieldType::String) {
    return {type, false, static_cast<uint32_t>(text.size()), {.data = text.data()}};
  }
  /// Copies the members, but not the bytes that they view.
  static Field ofMembers(Arena &arena, std::span<const Member> members, FieldType type = FieldType::Map);

  bool isWhole() const { return type >= FieldType::Byte && type <= FieldType::Long; }
  bool isFloating() const { return type == FieldType::Float || type == FieldType::Double; }
  bool isNumeric() const { return type >= FieldType::Byte && type <= FieldType::Decimal; }
  bool isDate() const { return type >= FieldType::Date && type <= FieldType::Time; }
  bool isContainer() const { return type >= FieldType::Map; }
  bool isMap() const { return isContainer() && type != FieldType::List; }

  Str text() const { return {data, size}; }
  /// Empty for all but containers. A list's members have no names.
  std::span<const Member> members() const;
  const Field *find(Str name) const;
  /// This map, with the member replaced or added.
  Field with(Arena &arena, Str name, Field value) const;
};

struct Member {
  Str name;
  Field value;
};

inline std::span<const Member> Field::members() const {
  return isContainer() ? std::span(children, size) : std::span<const Member>();
}

struct Record {
  Field root;
  /// A map of strings.
  Field attributes = Field::null(FieldType::Map);
  /// By a field's path, a map of strings.
  Field fieldAttributes = Field::null(FieldType::Map);
  /// The file or other source, and the record's number there, from 1.
  Str source;
  int64_t number = 0;
  /// As it left the origin. Null if it is that record, or was made later.
  const Record *original = nullptr;
  /// Set on the way to the error stage. The message starts with its code.
  Str errorStage;
  Str errorMessage;

  /// A copy to change before it is sent on.
  Record &edited(Arena &arena) const;
  Str id(Arena &arena) const;
};

constexpr Str eventTypeAttribute = "sdc.event.type";
Record &makeEvent(Arena &arena, Str type, int64_t version, Field root);

/// Java's text of the value. A null is empty.
Str textOf(Arena &arena, const Field &field);
/// Converts as Field.create does. Throws if the value has no such form.
Field converted(Arena &arena, const Field &field, FieldType type);

} // namespace ktrc::streamsets
