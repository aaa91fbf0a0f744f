// Closure generator: from rows of a parent and a child, every pair of an ancestor and a descendant.
#include "frontend/lowering/values.h"
#include "frontend/steps/relational/keyed_rows.h"

namespace ktrc::frontend {

static void lowerClosureGenerator(Step &step) {
  FieldMeta childMeta, parentMeta;
  Rows links = step.map(step.input(), [&](StageBuilder &b) {
    Field parent = materialize(b, b.field(step["parent_id_field"]));
    Field given = materialize(b, b.field(step["child_id_field"])), child = comparedAs(b, given, parent.meta);
    parentMeta = parent.meta;
    childMeta = given.meta;
    ir::Ref isRoot = isNullOrEmpty(b, parent);
    if (step["is_root_zero"].flag() && parent.meta.type == Type::Integer)
      isRoot = b.either(isRoot, [&] { return b.call("integer.equal", {parent.value, b.integer(0)}); });
    ir::Ref parentKey = b.call("value.select", {isRoot, b.null(Type::Binary), makeIdentityKey(b, {parent})});
    b.row.fields = {unnamed(b, makeIdentityKey(b, {child})), unnamed(b, parentKey), child, parent};
  });
  FieldMeta distance = step.newField(step["distance_field"].text(), Type::Integer);
  distance.length = 10;
  Rows pairs =
      step.addOperator("rows.closure", Attr::dict({}), {{.rows = lastOfEachKey(step, links), .isHeld = true}},
                       {{{parentMeta, parentMeta, distance}}})
          .front();
  step.output(step.map(pairs, [&](StageBuilder &b) {
    b.row.fields[1] = comparedAs(b, b.row.fields[1], childMeta);
    renameClashes(b);
  }));
}
KTRC_STEP(ClosureGenerator, lowerClosureGenerator);

} // namespace ktrc::frontend
