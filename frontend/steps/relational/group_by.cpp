// Group by, which aggregates runs of rows, and Memory group by, which aggregates rows wherever they stand.
#include "frontend/lowering/value_text.h"
#include "frontend/steps/relational/aggregation.h"
#include "frontend/steps/rows/row_state.h"
#include "runtime/base/ascii.h"

#include <algorithm>
#include <charconv>

namespace ktrc::frontend {

using ir::Ref;

namespace {

enum class Function : uint8_t {
  CountAll,
  CountAny,
  CountDistinct,
  Sum,
  Average,
  CumulativeSum,
  CumulativeAverage,
  Min,
  Max,
  First,
  Last,
  FirstWithNull,
  LastWithNull,
  ConcatComma,
  ConcatString,
  Median,
  Percentile,
  NearestRank,
  Deviation,
  SampleDeviation,
};

constexpr std::string_view functionNames[] = {"COUNT_ALL",
                                              "COUNT_ANY",
                                              "COUNT_DISTINCT",
                                              "SUM",
                                              "AVERAGE",
                                              "CUM_SUM",
                                              "CUM_AVG",
                                              "MIN",
                                              "MAX",
                                              "FIRST",
                                              "LAST",
                                              "FIRST_INCL_NULL",
                                              "LAST_INCL_NULL",
                                              "CONCAT_COMMA",
                                              "CONCAT_STRING",
                                              "MEDIAN",
                                              "PERCENTILE",
                                              "PERCENTILE_NEAREST_RANK",
                                              "STD_DEV",
                                              "STD_DEV_SAMPLE"};

enum class Mode : uint8_t { Runs, AllRows, Memory };

/// One line of the step's table of aggregates.
struct Result {
  explicit Result(const Setting &setting)
      : setting(setting), function(static_cast<Function>(setting["type"].choice(functionNames))) {
    setting.ignore({"subject", "valuefield"});
    if (setting["type"].text().empty())
      setting["type"].error("missing-setting", "has an aggregate with no type");
  }

  bool isCount() const { return function <= Function::CountDistinct; }
  bool isCumulative() const {
    return function == Function::CumulativeSum || function == Function::CumulativeAverage;
  }
  bool picksValue() const { return function >= Function::Min && function <= Function::LastWithNull; }

  Setting setting;
  Function function;
  FieldMeta subject;
  Finisher finisher;
};

class Grouping {
public:
  Grouping(Step &step, Mode mode) : step(step), mode(mode) {
    for (const Setting &field : step["fields"].all("field"))
      results.emplace_back(field);
    givesRowForNone = step["give_back_row"].flag(std::ranges::any_of(results, &Result::isCount));
  }

  void lowerGroups() {
    Layout keyLayout;
    std::vector<Finisher> keyValues;
    Rows rows = step.map(step.input(), [&](StageBuilder &b) {
      std::vector<Field> key = listedFields(b, step["group"]);
      for (Field &field : key) {
        if (mode == Mode::Memory)
          field = materialize(b, field);
        keyLayout.push_back(field.meta);
        keyValues.push_back(addKeyField(b, field));
      }
      addAggregates(b);
      aggregation.replaceRow(b, mode == Mode::Memory ? makeIdentityKey(b, key) : makeKey(b, key));
    });
    Rows groups = mode == Mode::Memory ? aggregation.overAll(step, rows, givesRowForNone)
                                       : aggregation.overRuns(step, rows, givesRowForNone);
    step.output(step.map(groups, [&](StageBuilder &b) {
      b.row.fields.clear();
      for (size_t i = 0; i < keyValues.size(); ++i)
        b.row.add(keyLayout[i], keyValues[i](b));
      for (const Result &result : results)
        addResult(b, result, finish(b, result));
    }));
  }

  /// Numbers the groups, and joins each row to its group's aggregates by that number.
  void lowerWithAllRows() {
    size_t width = step.input().layout.size();
    Rows keyed = withKey(step, step.input(),
                         [&](StageBuilder &b) { return makeKey(b, listedFields(b, step["group"])); });
    Rows rows = step.map(keyed, [&](StageBuilder &b) { addRunningValues(b); });
    if (!std::ranges::all_of(results, &Result::isCumulative)) {
      Rows columns = step.map(rows, [&](StageBuilder &b) {
        addAggregates(b);
        aggregation.replaceRow(b, b.input.fields.front().value);
      });
      Rows groups = step.map(aggregation.overRuns(step, columns, false), [&](StageBuilder &b) {
        b.row.fields.resize(1);
        for (const Result &result : results)
          if (!result.isCumulative())
            b.row.fields.push_back(unnamed(b, finish(b, result)));
      });
      rows = mergeJoin(step, {rows, groups}, Attr::dict({}));
    } else {
      rows = step.map(rows, [](StageBuilder &b) { dropFields(b, 1); });
    }

    step.output(step.map(rows, [&](StageBuilder &b) {
      size_t running = width + 1, whole = running + std::ranges::count_if(results, &Result::isCumulative);
      b.row.fields.resize(width);
      for (const Result &result : results)
        addResult(b, result, b.input.fields[result.isCumulative() ? running++ : whole++].value);
      if (step["add_linenr"].flag() && !step["linenr_fieldname"].text().empty())
        setCountLength(addNamedField(b, b.row, step["linenr_fieldname"], b.input.fields[width].value));
    }));
  }

private:
  static void setCountLength(FieldMeta &meta) {
    meta.length = 10;
    meta.precision = 0;
  }

  static Ref summand(StageBuilder &b, const Field &subject) {
    return valueAs(b, subject, isNumeric(subject.meta.type) ? subject.meta.type : Type::Number);
  }

  /// Group by takes the key's fields from a group's last row, and Memory group by from its first.
  Finisher addKeyField(StageBuilder &b, const Field &field) {
    if (mode != Mode::Memory)
      return aggregation.add(b, field.value, "last");
    bool isText = field.meta.storedType() == Type::String;
    Ref value = isText ? b.call("convert.empty_to_null", {field.value}) : field.value;
    return aggregation.add(b, value, isText && field.meta.trim != Trim::None ? "first" : "same");
  }

  /// Replaces the key by one of the group's number, and appends the line number and the cumulative results.
  void addRunningValues(StageBuilder &b) {
    Ref isFirst = startsRun(b, b.input.fields.front().value);
    auto accumulate = [&](Ref value) {
      Ref nothing = b.null(b.typeOf(value)), total = b.state([&] { return nothing; });
      b.set(total, addPresent(b, b.call("value.select", {isFirst, nothing, b.get(total)}), value));
      return b.get(total);
    };
    RowCount groups(b);
    b.when(isFirst, [&] { groups.next(); });
    b.row.fields.front().value = makeKey(b, {unnamed(b, groups.get())});
    b.row.fields.push_back(unnamed(b, accumulate(b.integer(1))));
    for (Result &result : results) {
      if (!result.isCumulative())
        continue;
      Field subject = b.field(result.setting["subject"]);
      result.subject = subject.meta;
      Ref value = summand(b, subject), total = accumulate(value);
      if (result.function == Function::CumulativeAverage) {
        Ref count =
            accumulate(b.callAs(Type::Integer, "value.reinterpret", {b.call("value.is_present", {value})}));
        total = averageOf(b, b.typeOf(total) == Type::Integer ? b.call("integer.to_number", {total}) : total,
                          count);
      }
      b.row.fields.push_back(unnamed(b, total));
    }
  }

  void addAggregates(StageBuilder &b) {
    for (Result &result : results) {
      if (mode == Mode::AllRows && result.isCumulative())
        continue;
      bool lacksSubject =
          result.function == Function::CountAny && !b.row.indexOf(result.setting["subject"].text());
      Field subject = lacksSubject ? unnamed(b, b.integer(0)) : b.field(result.setting["subject"]);
      bool staysLazy = mode == Mode::Runs && result.function >= Function::First && result.picksValue();
      if (result.function != Function::CountAny && !staysLazy)
        subject = materialize(b, subject);
      result.subject = subject.meta;
      result.finisher = addAggregate(b, result, subject);
    }
  }

  Finisher addAggregate(StageBuilder &b, const Result &result, const Field &subject) {
    auto isPresent = [&] { return b.call("boolean.not", {isNullOrEmpty(b, subject)}); };
    auto present = [&] {
      bool isText = mode == Mode::Memory && b.typeOf(subject.value) == Type::String;
      return isText ? b.call("convert.empty_to_null", {subject.value}) : subject.value;
    };
    auto concatenate = [&](std::string separator) {
      return aggregation.add(b, valueAs(b, subject, Type::String),
                             Attr::dict({{"kind", "concat"}, {"separator", separator}}));
    };
    switch (result.function) {
    case Function::CountAll:
      return aggregation.count(b, isPresent());
    case Function::CountAny:
      return aggregation.count(b, b.boolean(true));
    case Function::CountDistinct: {
      Ref key = makeKey(b, {unnamed(b, subject.value)});
      return aggregation.add(b, b.call("value.select", {isPresent(), key, b.null(Type::Binary)}), "distinct");
    }
    case Function::Sum:
      refuseNumberSums(b, subject);
      return aggregation.add(b, summand(b, subject), "sum");
    case Function::Average: {
      refuseNumberSums(b, subject);
      Finisher sum = aggregation.add(b, summand(b, subject), "sum"),
               count = aggregation.count(b, isPresent());
      return [=](StageBuilder &later) { return averageOf(later, sum(later), count(later)); };
    }
    case Function::CumulativeSum:
    case Function::CumulativeAverage:
      // They have a value only where all rows are included.
      return [type = b.typeOf(summand(b, subject))](StageBuilder &later) { return later.null(type); };
    case Function::Min:
      return addMinimum(b, subject);
    case Function::Max:
      return aggregation.extreme(b, subject, "max");
    case Function::First:
      return aggregation.add(b, present(), "first_present");
    case Function::Last:
      return aggregation.add(b, present(), "last_present");
    case Function::FirstWithNull:
      return aggregation.add(b, subject.value, "first");
    case Function::LastWithNull:
      return aggregation.add(b, subject.value, "last");
    case Function::ConcatComma:
      return concatenate(", ");
    case Function::ConcatString:
      return concatenate(result.setting["valuefield"].text());
    default:
      return aggregation.add(b, valueAs(b, subject, Type::Number), describeStatistic(result));
    }
  }

  static Attr describeStatistic(const Result &result) {
    if (result.function >= Function::Deviation)
      return Attr::dict({{"kind", "deviation"}, {"sample", result.function == Function::SampleDeviation}});
    Setting given = result.setting["valuefield"];
    std::string text = result.function == Function::Median ? "50" : std::string(trimAscii(given.text()));
    double percent = 0;
    const char *end = text.data() + text.size();
    if (std::from_chars(text.data(), end, percent).ptr != end || !(percent > 0 && percent <= 100))
      given.error("bad-setting", "needs a percentile above 0 and up to 100");
    return Attr::dict({{"kind", "percentile"},
                       {"method", result.function == Function::NearestRank ? "nearest" : "interpolated"},
                       {"percent", text}});
  }

  Finisher addMinimum(StageBuilder &b, Field subject) {
    if (mode == Mode::Memory && b.typeOf(subject.value) == Type::String)
      subject.value = b.call("convert.empty_to_null", {subject.value});
    Finisher least = aggregation.extreme(b, subject, "min");
    Finisher hasNull = aggregation.add(b, b.call("value.is_null", {subject.value}), "max");
    return [=](StageBuilder &later) {
      Ref value = least(later), nullWins = later.call("boolean.and", {hasNull(later), nullIsMinimum(later)});
      return later.call("value.select", {nullWins, later.null(later.typeOf(value)), value});
    };
  }

  /// The switch changes a field's type, which is settled by the time that it can be read.
  void refuseNumberSums(StageBuilder &b, const Field &subject) const {
    if (mode != Mode::Memory || (subject.meta.type != Type::Integer && subject.meta.type != Type::BigNumber))
      return;
    std::string name = "KETTLE_COMPATIBILITY_MEMORY_GROUP_BY_SUM_AVERAGE_RETURN_NUMBER_TYPE";
    Ref isOn = isSwitchOn(b, name);
    b.inSetup([&] {
      b.when(isOn, [&] {
        b.call("run.fail", {b.string(name + " is not supported: convert `" + subject.meta.name +
                                     "` to a Number before this step instead")});
      });
    });
  }

  Ref finish(StageBuilder &b, const Result &result) const {
    Ref value = result.finisher(b);
    if (mode != Mode::Memory)
      return result.picksValue() && result.subject.lazySource ? value : zeroIfWanted(b, value);
    if (result.isCount())
      return b.call("value.or_else", {value, b.integer(0)});
    Ref hasRows = b.call("value.is_present", {b.input.fields.front().value});
    return b.call("value.select", {hasRows, zeroIfWanted(b, value), b.null(b.typeOf(value))});
  }

  /// Which parts of the subject's format a result keeps differs in each mode.
  void addResult(StageBuilder &b, const Result &result, Ref value) const {
    const FieldMeta &subject = result.subject;
    FieldMeta meta = step.newField(result.setting["aggregate"].text(), b.typeOf(value));
    bool isSum = result.function == Function::Sum || result.function == Function::Average;
    if (mode == Mode::AllRows) {
      if (!subject.name.empty()) {
        meta.mask = subject.mask;
        meta.defaultMaskOf = subject.defaultMaskOf;
      }
      if (result.isCount())
        setCountLength(meta);
    } else if (result.picksValue() || (mode == Mode::Memory && isSum && isNumeric(subject.type))) {
      std::string name = meta.name;
      meta = subject;
      meta.name = name;
    } else if (!result.isCount()) {
      meta.length = subject.length;
      meta.precision = subject.precision;
    }
    // With no row to look at, Memory group by takes the first field for every subject.
    if (const Layout input = step.input().layout;
        mode == Mode::Memory && result.picksValue() && !input.empty())
      meta.typeIfStepIsIdle = {step.label(), input.front().type};
    b.row.add(std::move(meta), value);
  }

  Step &step;
  Mode mode;
  bool givesRowForNone;
  std::vector<Result> results;
  Aggregation aggregation;
};

} // namespace

static void lowerGroupBy(Step &step) {
  // Kettle saves the first two, but does nothing with them.
  step.settings().ignore(
      {"ignore_aggregate", "field_ignore", "directory", "prefix", "add_linenr", "linenr_fieldname"});
  if (step["all_rows"].flag())
    Grouping(step, Mode::AllRows).lowerWithAllRows();
  else
    Grouping(step, Mode::Runs).lowerGroups();
}
KTRC_STEP(GroupBy, lowerGroupBy);

static void lowerMemoryGroupBy(Step &step) { Grouping(step, Mode::Memory).lowerGroups(); }
KTRC_STEP(MemoryGroupBy, lowerMemoryGroupBy);

} // namespace ktrc::frontend
