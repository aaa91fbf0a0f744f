// The conversions from and to text that the functions of values.h are made of.
#pragma once

#include "frontend/lowering/values.h"

namespace ktrc::frontend {

constexpr bool isNumeric(Type type) {
  return type == Type::Integer || type == Type::Number || type == Type::BigNumber;
}
constexpr bool isInstant(Type type) { return type == Type::Date || type == Type::Timestamp; }

/// Reads text as a type other than String, by the mask, symbols and trim type in `meta`.
ir::Ref readAs(StageBuilder &b, ir::Ref text, const FieldMeta &meta, Type type);
/// The text of a field that is not lazy.
ir::Ref formatField(StageBuilder &b, const Field &field);
ir::Ref trimText(StageBuilder &b, ir::Ref text, Trim trim);

/// The description with another type, as Kettle clones it: the mask, length and symbols stay.
FieldMeta retyped(FieldMeta meta, Type type);
/// Reads a setting's text as a value of the field's type: by the field's own mask, unless one is given.
ir::Ref readReplacement(StageBuilder &b, ir::Ref text, const FieldMeta &meta, const std::string &mask = {});

} // namespace ktrc::frontend
