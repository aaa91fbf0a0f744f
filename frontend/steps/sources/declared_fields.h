// What the steps that make fields out of their own settings have in common.
#pragma once

#include "frontend/lowering/step.h"

namespace ktrc::frontend {

/// The `<field>` elements that have a name. Kettle skips the others.
std::vector<Setting> namedFields(const Step &step);
/// Reads a field's type, mask, symbols, length and precision. No type means String.
void readDeclaredFormat(const Setting &field, FieldMeta &meta);
/// The same for a new field, with its name.
FieldMeta readDeclaredField(const Step &step, const Setting &field);
/// What "set empty string" gives. Only a String can hold it, so other types are null.
ir::Ref emptyValue(StageBuilder &b, Type type);
/// Adds a stage on the step's input or, if it has none, on one row without fields.
void transformOrStart(Step &step, Step::StageCode code);

} // namespace ktrc::frontend
