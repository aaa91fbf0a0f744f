// Row normaliser: turns columns into rows, one for each type, in the order that the types are first listed.
#include "frontend/lowering/step.h"
#include "frontend/lowering/values.h"
#include "runtime/text/wtf8.h"

#include <algorithm>

namespace ktrc::frontend {
namespace {

/// In the row of `type`, the field `target` takes the value of `source`.
struct Cell {
  Field source;
  std::string type;
  std::string target;
};

/// The first cell with each value of the member.
std::vector<Cell> firstOfEach(const std::vector<Cell> &cells, std::string Cell::*member) {
  std::vector<Cell> firsts;
  for (const Cell &cell : cells)
    if (std::ranges::find(firsts, cell.*member, member) == firsts.end())
      firsts.push_back(cell);
  return firsts;
}

void normalise(StageBuilder &b) {
  std::vector<Cell> cells;
  FieldMeta typeField = b.step.newField(b.step["typefield"].text(), Type::String);
  typeField.length = 0;
  for (const Setting &field : b.step["fields"].all("field")) {
    cells.push_back({materialize(b, b.field(field["name"])), field["value"].text(), field["norm"].text()});
    typeField.length = std::max(typeField.length, static_cast<int>(utf16Length(cells.back().type)));
  }
  std::vector<Cell> targets = firstOfEach(cells, &Cell::target);

  // New fields are named while the sources are still there, so they avoid those names too.
  b.row.add(typeField, b.null(Type::String));
  for (const Cell &target : targets) {
    FieldMeta meta = target.source.meta;
    meta.name = target.target;
    meta.origin = b.step.name();
    b.row.add(meta, target.source.value);
  }
  for (const Cell &cell : cells)
    if (std::optional<size_t> index = b.row.indexOf(cell.source.meta.name);
        index && b.input.indexOf(cell.source.meta.name))
      b.row.fields.erase(b.row.fields.begin() + static_cast<ptrdiff_t>(*index));
  if (cells.empty())
    return b.emitNothing();

  for (const Cell &type : firstOfEach(cells, &Cell::type)) {
    auto field = b.row.fields.end() - static_cast<ptrdiff_t>(targets.size()) - 1;
    field->value = b.string(type.type);
    for (const Cell &target : targets) {
      auto cell = std::ranges::find_if(
          cells, [&](const Cell &c) { return c.type == type.type && c.target == target.target; });
      Type wanted = (++field)->meta.storedType();
      field->value = cell == cells.end()                        ? b.null(wanted)
                     : cell->source.meta.storedType() == wanted ? cell->source.value
                                                                : valueAs(b, cell->source, wanted);
    }
    b.emitRow();
  }
}

} // namespace

static void lowerNormaliser(Step &step) {
  step.transform([](StageBuilder &b) { normalise(b); });
}
KTRC_STEP(Normaliser, lowerNormaliser);

} // namespace ktrc::frontend
