#include "frontend/steps/relational/aggregation.h"

#include "frontend/lowering/value_text.h"

#include <algorithm>

namespace ktrc::frontend {

using ir::Ref;

Finisher Aggregation::add(StageBuilder &b, Ref value, Attr aggregate) {
  columns.push_back(unnamed(b, value));
  aggregates.add(std::move(aggregate));
  return [position = columns.size()](StageBuilder &later) { return later.input.fields[position].value; };
}

Finisher Aggregation::add(StageBuilder &b, Ref value, const char *kind) {
  return add(b, value, Attr::dict({{"kind", kind}}));
}

Finisher Aggregation::count(StageBuilder &b, Ref condition) {
  Finisher sum = add(b, b.callAs(Type::Integer, "value.reinterpret", {condition}), "sum");
  return [sum](StageBuilder &later) { return later.call("value.or_else", {sum(later), later.integer(0)}); };
}

Finisher Aggregation::extreme(StageBuilder &b, Field field, const char *kind) {
  Type type = field.meta.storedType();
  if (!holdsBytes(type))
    return add(b, field.value, kind);
  field.meta.descending = false;
  Finisher ranked = add(b, b.call("key.attach", {makeKey(b, {field}), field.value}), kind);
  return [ranked, type](StageBuilder &later) { return later.callAs(type, "key.detach", {ranked(later)}); };
}

void Aggregation::replaceRow(StageBuilder &b, Ref key) const {
  b.row.fields = columns;
  b.row.fields.insert(b.row.fields.begin(), unnamed(b, key));
}

Rows Aggregation::overRuns(Step &step, const Rows &rows, bool givesRowForNone) const {
  return foldRuns(step, rows, aggregates, givesRowForNone);
}

Rows Aggregation::overAll(Step &step, const Rows &rows, bool givesRowForNone) const {
  bool canCombine = std::ranges::none_of(aggregates.items(), [](const Attr &aggregate) {
    const std::string &kind = aggregate["kind"].text();
    return kind == "concat" || kind == "deviation" || kind == "percentile" || kind == "distinct";
  });
  Rows fewer = !canCombine ? rows
                           : step.addOperator("group.combine", Attr::dict({{"aggregates", aggregates}}),
                                              {{rows}}, {{rows.layout}})
                                 .front();
  return overRuns(step, sortByKey(step, fewer), givesRowForNone);
}

Ref addPresent(StageBuilder &b, Ref sum, Ref value) {
  Type type = b.typeOf(value);
  const char *add = type == Type::Integer ? "integer.add" : type == Type::Number ? "number.add" : "big.add";
  return b.call("value.or_else", {b.call(add, {sum, value}), b.call("value.or_else", {sum, value})});
}

Ref averageOf(StageBuilder &b, Ref sum, Ref count) {
  Type type = b.typeOf(sum);
  Ref divisor = valueAs(b, unnamed(b, count), type);
  if (type != Type::BigNumber)
    return b.call(type == Type::Integer ? "integer.divide" : "number.divide", {sum, divisor});
  Ref precision = b.once([&] { return b.call("big.division_precision", {b.currentStep()}); });
  return b.call("big.drop_zero_fraction", {b.call("big.divide", {sum, divisor, precision})});
}

Ref isSwitchOn(StageBuilder &b, std::string_view name) {
  return b.once([&] { return b.call("convert.is_switch_on", {b.currentStep(), b.string(name)}); });
}

Ref zeroIfWanted(StageBuilder &b, Ref value) {
  Type type = b.typeOf(value);
  if (!isNumeric(type) && type != Type::String)
    return value;
  Ref zero = b.once([&] {
    return b.call("value.select",
                  {isSwitchOn(b, "KETTLE_AGGREGATION_ALL_NULLS_ARE_ZERO"),
                   type == Type::String ? b.string("") : valueAs(b, unnamed(b, b.integer(0)), type),
                   b.null(type)});
  });
  return b.call("value.or_else", {value, zero});
}

Ref nullIsMinimum(StageBuilder &b) { return isSwitchOn(b, "KETTLE_AGGREGATION_MIN_NULL_IS_VALUED"); }

} // namespace ktrc::frontend
