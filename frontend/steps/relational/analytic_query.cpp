// Analytic query: adds the values of rows a fixed distance ahead or behind, within a run of the group fields.
#include "frontend/steps/relational/keyed_rows.h"

#include <algorithm>

namespace ktrc::frontend {

static void lowerAnalyticQuery(Step &step) {
  Attr offsets = Attr::list();
  Row shifted;
  Rows keyed = withKey(step, step.input(), [&](StageBuilder &b) {
    ir::Ref key = makeKey(b, listedFields(b, step["group"]));
    for (const Setting &field : step["fields"].all("field")) {
      int64_t distance = field["valuefield"].integer(0);
      if (distance < 0 || distance > INT32_MAX)
        field["valuefield"].error("bad-setting", "needs a number of rows that is not negative");
      offsets.add(field["type"].choice({"LEAD", "LAG"}) == 0 ? distance : -distance);
      FieldMeta &meta = shifted.fields.emplace_back(b.field(field["subject"])).meta;
      meta.name = field["aggregate"].text();
      meta.origin = step.name();
    }
    b.row.fields.insert(b.row.fields.begin(), shifted.fields.begin(), shifted.fields.end());
    return key;
  });
  Rows rows = step.addOperator("rows.shift", Attr::dict({{"offsets", offsets}}),
                               {{keyed, 1 + shifted.fields.size()}}, {{shifted.layout(), {0}}})
                  .front();
  step.output(step.map(rows, [&](StageBuilder &b) {
    std::ranges::rotate(b.row.fields, b.row.fields.begin() + std::ssize(shifted.fields));
    renameClashes(b);
  }));
}
KTRC_STEP(AnalyticQuery, lowerAnalyticQuery);

} // namespace ktrc::frontend
