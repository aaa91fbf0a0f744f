// The conversions from and to text that the functions of values.h are made of.
#pragma once

#include "frontend/lowering/values.h"

namespace ktrc::frontend {

/// Reads text as a type other than String, by the mask, symbols and trim type in `meta`.
ir::Ref readAs(StageBuilder &b, ir::Ref text, const FieldMeta &meta, Type type);
/// The text of a field that is not lazy.
ir::Ref formatField(StageBuilder &b, const Field &field);
ir::Ref trimText(StageBuilder &b, ir::Ref text, Trim trim);

} // namespace ktrc::frontend
