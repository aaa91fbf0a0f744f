// Switch / case: sends each row to every step that is listed for its value, or else to the default step.
#include "frontend/lowering/value_text.h"
#include "frontend/steps/flow/targets.h"

namespace ktrc::frontend {

using ir::Ref;

namespace {

struct Target {
  Setting name;
  /// Whether the row goes there.
  Ref isChosen;
  Rows rows;
};

class Switch {
public:
  Switch(StageBuilder &b, std::vector<Target> &targets)
      : b(b), step(b.step), targets(targets), searches(step["use_contains"].flag()) {
    Field field = b.field(step["fieldname"]);
    Type type = readType(step["case_value_type"]);
    key.meta = {.name = field.meta.name,
                .type = type == Type::Void ? Type::String : type,
                .mask = step["case_value_format"].text(),
                .decimalSymbol = step["case_value_decimal"].text(),
                .groupingSymbol = step["case_value_group"].text()};
    checkMask(step["case_value_format"], key.meta.mask, type);
    key.value = convertTo(b, field, key.meta);
    if (searches && key.meta.type != Type::String) {
      step["use_contains"].error("type-mismatch", "looks for text within a value that is no String");
      searches = false;
    }
  }

  void route() {
    Ref isNull = isNullOrEmpty(b, key), matchedAny = b.boolean(false);
    // With "contains", only the first text that is found counts, though it may be listed again.
    Ref found = b.null(Type::String);
    for (const Setting &entry : step["cases"].all("case")) {
      Field listed = valueOf(entry["value"]);
      Ref listsNull = b.once([&] { return isNullOrEmpty(b, listed); });
      if (searches) {
        Ref isWithin = b.call("boolean.and", {b.call("boolean.not", {listsNull}),
                                              b.call("string.contains", {key.value, listed.value})});
        found = b.call("value.or_else",
                       {found, b.call("value.select", {isWithin, listed.value, b.null(Type::String)})});
      }
      Ref isEqual = equals(searches ? Field{key.meta, found} : key, listed);
      Ref matches = b.call("value.select", {listsNull, isNull, isEqual});
      matchedAny = b.call("boolean.or", {matchedAny, matches});
      choose(entry["target_step"], matches);
    }
    if (namesStep(step, step["default_target_step"]))
      choose(step["default_target_step"], b.call("boolean.not", {matchedAny}));

    b.emitNothing();
    for (Target &target : targets)
      b.when(target.isChosen, [&] { b.emitTo(target.rows, b.row); });
  }

private:
  Field valueOf(const Setting &setting) {
    Ref none = b.null(Type::String), text = setting.text().empty() ? none : b.string(setting.text());
    return {key.meta, b.once([&] { return parseText(b, text, key.meta, none, none); })};
  }

  /// Java's `equals`, to which the scale of a BigNumber matters.
  Ref equals(const Field &value, const Field &listed) {
    if (key.meta.type != Type::BigNumber)
      return equalFields(b, value, listed);
    return b.call("value.or_else", {b.call("big.identical", {value.value, listed.value}), b.boolean(false)});
  }

  void choose(const Setting &name, Ref condition) {
    auto target =
        std::ranges::find_if(targets, [&](Target &t) { return sameName(t.name.text(), name.text()); });
    if (target == targets.end())
      targets.push_back({name, condition});
    else
      target->isChosen = b.call("boolean.or", {target->isChosen, condition});
  }

  StageBuilder &b;
  Step &step;
  std::vector<Target> &targets;
  bool searches;
  Field key;
};

} // namespace

static void lowerSwitchCase(Step &step) {
  std::vector<Target> targets;
  step.map(step.input(), [&](StageBuilder &b) { Switch(b, targets).route(); });
  for (const Target &target : targets)
    step.outputTo(target.name, target.rows);
}
KTRC_STEP(SwitchCase, lowerSwitchCase);

} // namespace ktrc::frontend
