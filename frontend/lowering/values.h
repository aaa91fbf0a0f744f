// Kettle's rules for converting, comparing and printing the values of fields (its ValueMeta), as IR.
#pragma once

#include "frontend/lowering/stage_builder.h"

namespace ktrc::frontend {

/// The field with any lazy conversion carried out, so that its value has its type.
Field materialize(StageBuilder &b, const Field &field);
/// The field's value as another type, by the field's own mask and symbols: getString, getInteger and so on.
ir::Ref valueAs(StageBuilder &b, const Field &field, Type type);
/// Reads text as a value of the field's type, by its mask, symbols and trim type. Empty text is null.
ir::Ref parseText(StageBuilder &b, ir::Ref text, const FieldMeta &meta);
/// The same after Kettle's "null if" and "if null" rules (convertDataFromString). Either may be a null
/// constant.
ir::Ref parseText(StageBuilder &b, ir::Ref text, const FieldMeta &meta, ir::Ref nullIf, ir::Ref ifNull);
/// Appends what `valueAs(String)` gives, or nothing for null, to a Builder in `context.lines`, with no copy
/// in between. Returns the longer builder.
ir::Ref appendFormatted(StageBuilder &b, ir::Ref builder, const Field &field);
/// Java's own text of the value (`1.0E-4`, `true`, `Thu Feb 29 13:05:00 CET 2024`). Null stays null.
ir::Ref javaText(StageBuilder &b, const Field &field);

/// The text that conditions work on: Java's for Integers and Numbers, a fixed mask for Dates.
ir::Ref compatibleText(StageBuilder &b, const Field &field);
/// What `target.convertData(field)` gives: `valueAs`, but text becomes a Timestamp by the target's mask.
ir::Ref convertTo(StageBuilder &b, const Field &field, const FieldMeta &target);

/// Whether Kettle takes the value for null, which by default includes empty text.
ir::Ref isNullOrEmpty(StageBuilder &b, const Field &field);
/// An Integer below, at or above zero. Null is lowest, and the right side is converted to the left's type.
ir::Ref compareFields(StageBuilder &b, const Field &left, const Field &right);
/// Whether `compareFields` would give zero.
ir::Ref equalFields(StageBuilder &b, const Field &left, const Field &right);
/// Evaluates a `<condition>` on `b.row`, giving a Boolean that is never null.
ir::Ref evaluateCondition(StageBuilder &b, const Setting &condition);

/// Reports a mask, at its setting, that Java would refuse for the type.
void checkMask(const Setting &where, std::string_view mask, Type type);
/// What the runtime's Converter is made from, for operators that convert values themselves.
Attr describeFormat(const FieldMeta &meta);

} // namespace ktrc::frontend
