// Row denormaliser: makes one row of each run of rows, with a field for each listed value of a key field.
//
// A row touches few of the targets, so they are variables of a stage rather than columns for `group.fold`.
#include "frontend/lowering/value_text.h"
#include "frontend/steps/relational/aggregation.h"
#include "frontend/steps/rows/row_state.h"

#include <algorithm>

namespace ktrc::frontend {

using ir::Ref;

namespace {

class Target {
public:
  Target(StageBuilder &b, const Setting &setting)
      : b(b), setting(setting), source(b.field(setting["field_name"])),
        function(static_cast<Function>(setting["target_aggregation_type"].choice(
            {"-", "SUM", "AVERAGE", "MIN", "MAX", "COUNT_ALL", "CONCAT_COMMA"}))),
        meta(b.step.newField(setting["target_name"].text(), readType(setting["target_type"]))) {
    // Kettle saves this, but does nothing with it.
    setting["target_null_string"].ignore();
    if (meta.type == Type::Void)
      meta.type = source.meta.type;
    meta.defaultMaskOf = Type::Void;
    meta.mask = setting["target_format"].text();
    meta.length = static_cast<int>(setting["target_length"].integer(-1));
    meta.precision = static_cast<int>(setting["target_precision"].integer(-1));
    meta.decimalSymbol = setting["target_decimal_symbol"].text();
    meta.groupingSymbol = setting["target_grouping_symbol"].text();
    meta.currencySymbol = setting["target_currency_symbol"].text();
    checkMask(setting["target_format"], meta.mask, meta.type);
    bool isText = meta.type == Type::String;
    if (function == Function::Average ? !isNumeric(meta.type)
        : function == Function::Sum   ? !isNumeric(meta.type) && !isText
                                      : function == Function::Concat && !isText)
      setting["target_type"].error("bad-setting", "has a target whose type does not suit its aggregation");
    total = b.state([&] { return b.null(meta.storedType()); });
    count = b.state([&] { return b.integer(0); });
  }

  void reset() const {
    b.set(total, b.null(meta.storedType()));
    b.set(count, b.integer(0));
  }

  void take(Ref key) const {
    b.when(b.call("string.equal", {key, b.expanded(setting["key_value"].text())}), [&] {
      if (function == Function::Count)
        return b.set(count, b.call("integer.add", {b.get(count), b.integer(1)}));
      b.set(total, combine(b.get(total), converted()));
    });
  }

  void addResultTo(Row &row) const {
    Ref value = b.get(total);
    if (function == Function::Count)
      value = convertTo(b, unnamed(b, b.get(count)), meta);
    else if (function == Function::Average && isNumeric(meta.type))
      value = meta.type == Type::BigNumber ? bigAverage(value) : averageOf(b, value, b.get(count));
    row.add(meta, zeroIfWanted(b, value));
  }

private:
  enum class Function : uint8_t { Last, Sum, Average, Min, Max, Count, Concat };

  /// Unlike Group by's, it keeps its trailing zeros.
  Ref bigAverage(Ref sum) const {
    Ref precision = b.once([&] { return b.call("big.division_precision", {b.currentStep()}); });
    return b.call("big.divide", {sum, b.call("big.of_integer", {b.get(count)}), precision});
  }

  /// The target's mask serves to read dates only.
  Ref converted() const {
    Field field = materialize(b, source);
    if (field.meta.type == Type::String && isInstant(meta.type) && !meta.mask.empty())
      field.meta.mask = meta.mask;
    return field.meta.type == Type::String && meta.type == Type::String ? valueAs(b, field, Type::String)
                                                                        : convertTo(b, field, meta);
  }

  Ref joined(Ref kept, std::string_view separator, Ref value) const {
    Ref both = b.call("string.concat", {b.call("string.concat", {kept, b.string(separator)}), value});
    return b.call("value.or_else", {both, b.call("value.or_else", {kept, value})});
  }

  Ref combine(Ref kept, Ref value) const {
    auto select = [&](Ref takesValue) { return b.call("value.select", {takesValue, value, kept}); };
    auto order = [&] { return compareFields(b, materialize(b, source), {meta, kept}); };
    switch (function) {
    case Function::Average:
      b.when(b.call("value.is_present", {value}),
             [&] { b.set(count, b.call("integer.add", {b.get(count), b.integer(1)})); });
      [[fallthrough]];
    case Function::Sum:
      return isNumeric(meta.type)        ? addPresent(b, kept, value)
             : meta.type == Type::String ? joined(kept, "", value)
                                         : kept;
    case Function::Min: {
      Ref isLess = b.call("integer.less", {order(), b.integer(0)});
      Ref beatsOthers =
          b.call("boolean.and", {b.call("value.is_present", {value}),
                                 b.call("boolean.or", {isLess, b.call("value.is_null", {kept})})});
      Ref isFirst = b.call("integer.equal", {b.get(count), b.integer(0)});
      b.set(count, b.integer(1));
      return select(
          b.call("value.select", {nullIsMinimum(b), b.call("boolean.or", {isLess, isFirst}), beatsOthers}));
    }
    case Function::Max:
      return select(b.call("integer.less", {b.integer(0), order()}));
    case Function::Concat:
      return meta.type == Type::String
                 ? joined(kept, ",",
                          b.call("value.select", {b.call("value.is_null", {kept}), value,
                                                  b.call("value.or_else", {value, b.string("null")})}))
                 : kept;
    default:
      return value;
    }
  }

  StageBuilder &b;
  Setting setting;
  Field source;
  Function function;
  FieldMeta meta;
  Ref total;
  Ref count;
};

} // namespace

static void lowerDenormaliser(Step &step) {
  Rows keyed = withKey(step, step.input(), [&](StageBuilder &b) {
    Ref key = makeKey(b, listedFields(b, step["group"]));
    Field name = unnamed(b, compatibleText(b, b.field(step["key_field"])));
    b.row.fields.insert(b.row.fields.begin(), name);
    return key;
  });
  step.output(step.map(keyed, [&](StageBuilder &b) {
    dropFields(b, 2);
    std::vector<Target> targets;
    std::vector<std::string> consumed = {step["key_field"].text()};
    for (const Setting &field : step["fields"].all("field")) {
      targets.emplace_back(b, field);
      if (sameName(consumed.emplace_back(field["field_name"].text()), step["key_field"].text()))
        field["field_name"].error("bad-setting", "takes a value from its key field");
    }
    for (const std::string &name : consumed)
      if (std::optional<size_t> position = b.row.indexOf(name))
        b.row.fields.erase(b.row.fields.begin() + static_cast<ptrdiff_t>(*position));

    RowCount seen(b);
    KeptRow last(b, b.row);
    auto release = [&] {
      b.when(seen.isPositive(), [&] {
        Row row = last.get();
        for (const Target &target : targets)
          target.addResultTo(row);
        b.emitRow(row);
      });
    };
    b.when(startsRun(b, b.input.fields[0].value), [&] {
      release();
      std::ranges::for_each(targets, &Target::reset);
    });
    seen.next();
    last.set(b.row);
    Ref name = b.input.fields[1].value;
    b.when(b.call("boolean.not", {b.call("string.is_empty", {name})}), [&] {
      for (const Target &target : targets)
        target.take(name);
    });
    b.atFinish(release);
  }));
}
KTRC_STEP(Denormaliser, lowerDenormaliser);

} // namespace ktrc::frontend
