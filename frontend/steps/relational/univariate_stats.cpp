// Univariate statistics: one row of Numbers that describe whole fields.
#include "frontend/lowering/value_text.h"
#include "frontend/steps/relational/aggregation.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

namespace ktrc::frontend {

using ir::Ref;
using Statistics = std::vector<std::pair<std::string, Finisher>>;

/// From the sums of values and of squares, as Kettle rounds it.
static Ref sampleDeviation(StageBuilder &b, Ref count, Ref sum, Ref squares) {
  Ref correction = b.call("number.divide", {b.call("number.multiply", {sum, sum}), count});
  Ref variance = b.call("number.divide", {b.call("number.subtract", {squares, correction}),
                                          b.call("number.subtract", {count, b.number(1)})});
  variance = b.call("value.select", {b.call("number.less", {variance, b.number(0)}), b.number(0), variance});
  return b.call("value.select", {b.call("number.equal", {count, b.number(1)}), b.number(INFINITY),
                                 b.call("number.sqrt", {variance})});
}

static void addStatistics(StageBuilder &b, const Setting &setting, Aggregation &aggregation,
                          Statistics &statistics) {
  Field field = b.field(setting["source_field_name"]);
  if (!isNumeric(field.meta.type) && field.meta.type != Type::Void)
    setting["source_field_name"].error(
        "bad-setting", fmt::format("needs a numeric field, but `{}` is none", field.meta.name));
  Ref value = valueAs(b, field, Type::Number);
  auto add = [&](std::string_view label, Finisher finisher) {
    statistics.emplace_back(fmt::format("{}({})", setting["source_field_name"].text(), label),
                            std::move(finisher));
  };
  auto percentile = [&](const std::string &fraction) {
    const char *method = setting["interpolate"].flag(true) ? "weighted" : "midpoint";
    return aggregation.add(b, value,
                           Attr::dict({{"kind", "percentile"}, {"method", method}, {"percent", fraction}}));
  };
  setting["interpolate"].ignore();

  Finisher rows = aggregation.count(b, b.call("value.is_present", {value})),
           sum = aggregation.add(b, value, "sum");
  Finisher count = [=](StageBuilder &later) { return later.call("integer.to_number", {rows(later)}); };
  if (setting["N"].flag(true))
    add("N", count);
  if (setting["mean"].flag(true))
    add("mean", [=](StageBuilder &later) { return averageOf(later, sum(later), rows(later)); });
  if (setting["stdDev"].flag(true)) {
    Finisher squares = aggregation.add(b, b.call("number.multiply", {value, value}), "sum");
    add("stdDev", [=](StageBuilder &later) {
      return sampleDeviation(later, count(later), sum(later), squares(later));
    });
  }
  for (const char *extreme : {"min", "max"})
    if (setting[extreme].flag(true))
      add(extreme, aggregation.add(b, value, extreme));
  if (setting["median"].flag(true))
    add("median", percentile("0.5"));

  std::string text = setting["percentile"].text();
  double fraction = -1;
  std::from_chars(text.data(), text.data() + text.size(), fraction);
  if (fraction >= 0)
    add(fmt::format("{:g}th percentile", std::nearbyint(fraction * 100 * 100) / 100), percentile(text));
}

static void lowerUnivariateStats(Step &step) {
  Aggregation aggregation;
  Statistics statistics;
  Rows rows = step.map(step.input(), [&](StageBuilder &b) {
    for (const Setting &setting : step.settings().all("univariate_stats"))
      addStatistics(b, setting, aggregation, statistics);
    aggregation.replaceRow(b, makeKey(b, {}));
  });
  step.output(step.map(aggregation.overRuns(step, rows, true), [&](StageBuilder &b) {
    b.row.fields.clear();
    for (const auto &[name, finisher] : statistics)
      b.row.add(step.newField(name, Type::Number), b.call("value.or_else", {finisher(b), b.number(NAN)}));
  }));
}
KTRC_STEP(UnivariateStats, lowerUnivariateStats);

} // namespace ktrc::frontend
