// Add sequence. A counter belongs to its name, so steps and copies that use the same name share it.
#include "frontend/steps/database/database_step.h"
#include "frontend/steps/sources/declared_fields.h"

#include <algorithm>

namespace ktrc::frontend {

static std::string counterName(const Setting &step) {
  return step["counter_name"].textOr(step["valuename"].text());
}

static bool sharesCounter(const Step &step) {
  auto usesCounter = [&](const Setting &other) {
    return other["type"].text() == "Sequence" && counterName(other) == counterName(step.settings());
  };
  return step.copies() > 1 || std::ranges::count_if(step.document().all("step"), usesCounter) > 1;
}

/// Past the limit the counter starts again, provided that the limit lies in its direction.
static ir::Ref following(StageBuilder &b, ir::Ref value, ir::Ref start, ir::Ref increment, ir::Ref limit) {
  ir::Ref next = b.call("integer.add", {value, increment});
  ir::Ref rises = b.once([&] { return b.call("integer.less", {b.integer(0), increment}); });
  auto precedes = [&](ir::Ref first, ir::Ref second) {
    return b.call("value.select",
                  {rises, b.call("integer.less", {first, second}), b.call("integer.less", {second, first})});
  };
  ir::Ref wraps =
      b.call("boolean.and", {b.once([&] { return precedes(start, limit); }), precedes(limit, next)});
  return b.call("value.select", {wraps, start, next});
}

static void lowerDatabaseSequence(Step &step) {
  Attr settings = databaseSettings(step);
  settings.set("schema", step["schema"].text()).set("sequence", step["seqname"].text());
  step.settings().ignore({"use_counter", "counter_name", "start_at", "increment_by", "max_value"});
  step.output(addRowOperator(step, "db.next_value", settings, {step.input(), 0},
                             {step.newField(step["valuename"].text(), Type::Integer)}));
}

static void lowerSequence(Step &step) {
  if (step["use_database"].flag())
    return lowerDatabaseSequence(step);
  if (!step["use_counter"].flag())
    step["use_counter"].error("missing-setting", "uses neither a counter nor a database sequence");
  step["use_counter"].ignore();
  step.settings().ignore({"connection", "schema", "seqname"});

  step.transform([&](StageBuilder &b) {
    auto number = [&](std::string_view tag, std::string_view subject) {
      return b.once(
          [&] { return b.call("setting.whole_number", {b.expanded(step[tag].text()), b.string(subject)}); });
    };
    ir::Ref start = number("start_at", "The start value");
    ir::Ref increment = number("increment_by", "The increment");
    ir::Ref limit = number("max_value", "The maximum value");
    ir::Ref name = b.string(counterName(step.settings()));

    ir::Ref value;
    if (sharesCounter(step)) {
      ir::Ref counter =
          b.once([&] { return b.call("counter.named", {b.currentStep(), name, start, increment, limit}); });
      value = b.call("counter.get", {counter});
      b.call("counter.set", {counter, following(b, value, start, increment, limit)});
    } else {
      ir::Ref counter = b.state([&] { return start; });
      value = b.get(counter);
      b.set(counter, following(b, value, start, increment, limit));
    }
    b.row.add(step.newField(step["valuename"].text(), Type::Integer), value);
  });
}
KTRC_STEP(Sequence, lowerSequence);

} // namespace ktrc::frontend
