// What the steps that edit and split text have in common.
#pragma once

#include "frontend/lowering/step.h"
#include "frontend/lowering/values.h"

namespace ktrc::frontend {

/// The text of the field of `row` that the setting names. A field of another type is reported.
ir::Ref textOfField(StageBuilder &b, const Row &row, const Setting &name);
/// Stores a result in the new field `out_stream_name`, or with no such name in place of `in_stream_name`.
/// Returns the field that it went to, if that exists.
FieldMeta *storeResult(StageBuilder &b, const Setting &field, ir::Ref text, int newLength);

/// Whether the text is Y, yes or true, in any case.
bool readYes(const Setting &setting, bool ifEmpty = false);
/// A whole number that may come from a variable, computed in the setup. Any other text is zero.
ir::Ref expandedInteger(ir::Builder &b, const std::string &text);

/// Reads a piece of text as the type that a `<field>` declares, with its "null if" and "if null".
struct TypedPiece {
  /// Sets the type and format of `base`.
  TypedPiece(const Setting &field, FieldMeta base);
  ir::Ref read(StageBuilder &b, ir::Ref text) const;

  FieldMeta meta;
  std::string nullIf;
  std::string ifNull;
};

} // namespace ktrc::frontend
