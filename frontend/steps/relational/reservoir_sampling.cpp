// Reservoir sampling. A stage draws the place in the sample that a row takes, if any, with Java's random
// numbers. The sample is then the last row of each place.
#include "frontend/steps/relational/keyed_rows.h"
#include "frontend/steps/rows/row_state.h"

namespace ktrc::frontend {

using ir::Ref;

static Ref drawPlace(StageBuilder &b) {
  Setting sampling = b.step["reservoir_sampling"];
  auto number = [&](std::string_view tag, std::string_view subject) {
    return b.once([&] {
      return b.call("setting.whole_number", {b.expanded(sampling[tag].text()), b.string(subject)});
    });
  };
  Ref size = number("sample_size", "The sample size"), seed = number("seed", "The random seed");
  Ref random = b.once([&] {
    Ref made = b.call("java.random_new", {seed});
    // Kettle throws the first hundred away.
    b.repeat(b.integer(100), [&](Ref) { b.call("java.random_double", {made}); });
    return made;
  });
  RowCount seen(b);
  Ref index = seen.get();
  seen.next();

  // A size of zero passes every row, and a negative size none.
  Ref fits = b.call("boolean.or",
                    {b.call("integer.less", {index, size}), b.call("integer.equal", {size, b.integer(0)})});
  return b.choose(
      fits, [&] { return index; },
      [&] {
        Ref places = b.call("integer.to_number", {size});
        Ref chance = b.call("number.divide", {places, b.call("integer.to_number", {index})});
        return b.choose(
            b.call("number.less", {b.call("java.random_double", {random}), chance}),
            [&] {
              return b.call("number.truncate",
                            {b.call("number.multiply", {places, b.call("java.random_double", {random})})});
            },
            [&] { return b.null(Type::Integer); });
      });
}

static void lowerReservoirSampling(Step &step) {
  Rows placed = step.map(step.input(), [&](StageBuilder &b) {
    Ref place = drawPlace(b);
    b.when(b.call("value.is_present", {place}), [&] {
      b.row.fields.insert(b.row.fields.begin(), unnamed(b, makeKey(b, {unnamed(b, place)})));
      b.emitRow();
    });
  });
  step.output(step.map(lastOfEachKey(step, placed), [](StageBuilder &b) { dropFields(b, 1); }));
}
KTRC_STEP(ReservoirSampling, lowerReservoirSampling);

} // namespace ktrc::frontend
