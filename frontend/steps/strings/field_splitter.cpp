// Split fields: one field gives way to several, which take its pieces by position or by a prefix.
#include "frontend/steps/strings/string_fields.h"

#include <algorithm>

namespace ktrc::frontend {

using ir::Ref;

static Ref splitField(StageBuilder &b) {
  Ref removesEnclosure = b.once([&] {
    Ref setting = b.call("convert.system_property", {b.string("KETTLE_SPLIT_FIELDS_REMOVE_ENCLOSURE")});
    return b.call("string.equal_ignoring_case",
                  {b.call("value.or_else", {setting, b.string("")}), b.string("true")});
  });
  return b.call("string.split_enclosed",
                {textOfField(b, b.row, b.step["splitfield"]), b.expanded(b.step["delimiter"].text()),
                 b.expanded(b.step["enclosure"].text()), removesEnclosure});
}

static void lowerFieldSplitter(Step &step) {
  std::vector<Setting> fields = step["fields"].all("field");
  bool usesIds = !fields.empty() && !fields.front()["id"].text().empty();

  step.transform([&](StageBuilder &b) {
    Ref pieces = splitField(b);
    std::vector<Field> &row = b.row.fields;
    size_t position = b.row.indexOf(step["splitfield"].text()).value_or(row.size());
    if (position < row.size() && !fields.empty())
      row.erase(row.begin() + position);

    for (size_t i = 0; i < fields.size(); ++i) {
      const Setting &field = fields[i];
      Ref id = b.string(field["id"].text()), removesId = b.boolean(field["idrem"].flag());
      Ref text = usesIds ? b.call("pieces.starting_with", {pieces, id, removesId})
                         : b.call("pieces.at", {pieces, b.integer(i)});
      TypedPiece piece(field, step.newField(field["name"].text(), Type::String));
      if (piece.meta.type == Type::String)
        text = b.call("convert.empty_to_null", {text});
      b.row.add(piece.meta, piece.read(b, text));
    }
    std::rotate(row.begin() + position, row.end() - fields.size(), row.end());
  });
}
KTRC_STEP(FieldSplitter, lowerFieldSplitter);

} // namespace ktrc::frontend
