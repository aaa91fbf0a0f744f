// Split field to rows: a row for each piece, empty ones too. A null is one empty piece.
#include "frontend/lowering/regexes.h"
#include "frontend/steps/strings/string_fields.h"

namespace ktrc::frontend {

using ir::Ref;

static Ref splitField(StageBuilder &b) {
  Setting delimiter = b.step["delimiter"];
  Ref text = b.call("value.or_else", {textOfField(b, b.row, b.step["splitfield"]), b.string("")});
  Ref pattern = b.expanded(delimiter.text());
  if (b.step["delimiter_is_regex"].flag())
    return b.call("regex.split", {compileRegex(b, delimiter, pattern), text, b.integer(-1)});
  return b.call("string.split", {text, pattern});
}

static Ref rowNumber(StageBuilder &b, Ref pieceIndex, bool restarts) {
  if (restarts)
    return b.call("integer.add", {pieceIndex, b.integer(1)});
  Ref counter = b.state([&] { return b.integer(0); });
  Ref number = b.call("integer.add", {b.get(counter), b.integer(1)});
  b.set(counter, number);
  return number;
}

static void lowerSplitFieldToRows(Step &step) {
  bool isNumbered = step["rownum"].flag(), restarts = step["resetrownumber"].flag();
  FieldMeta piece = step.newField(step["newfield"].text(), Type::String);
  FieldMeta number = step.newField(step.resolved(step["rownum_field"]), Type::Integer);
  number.length = 10;
  number.precision = 0;
  if (piece.name.empty())
    step["newfield"].error("bad-setting", "names no field for the pieces");
  if (isNumbered && number.name.empty())
    step["rownum_field"].error("bad-setting", "names no field for the row number");

  step.transform([&](StageBuilder &b) {
    Ref pieces = splitField(b);
    b.repeat(b.call("pieces.count", {pieces}), [&](Ref index) {
      b.row.add(piece, b.call("pieces.at", {pieces, index}));
      if (isNumbered)
        b.row.add(number, rowNumber(b, index, restarts));
      b.emitRow();
    });
  });
}
KTRC_STEP(SplitFieldToRows3, lowerSplitFieldToRows);

} // namespace ktrc::frontend
