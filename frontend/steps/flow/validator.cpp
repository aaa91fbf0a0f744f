// Data validator: checks fields against rules, and sends a row that breaks any down the error hop.
//
// A stage emits each rejection from one place: the checks only collect what failed, in a Violations object.
#include "frontend/lowering/regexes.h"
#include "frontend/lowering/step.h"
#include "frontend/lowering/value_text.h"
#include "frontend/steps/relational/keyed_rows.h"

#include <fmt/core.h>

#include <algorithm>

namespace ktrc::frontend {

using ir::Ref;

/// Text that is equal for exactly those values that Kettle, comparing the field with them, finds equal.
static Ref keyOf(StageBuilder &b, const Field &value, const FieldMeta &checked, Type listedType) {
  FieldMeta meta = checked;
  if (meta.type == Type::Integer && listedType == Type::Number)
    meta.type = Type::Number;
  Field converted = materialize(b, value);
  converted = {meta, converted.meta.type == meta.type ? converted.value : convertTo(b, converted, meta)};
  converted.meta.lazySource = nullptr;
  switch (meta.type) {
  case Type::String: {
    Ref text = trimText(b, converted.value, meta.trim);
    return meta.caseInsensitive ? b.call("string.fold_case", {text}) : text;
  }
  case Type::Date:
    return b.call("integer.java_text", {valueAs(b, converted, Type::Integer)});
  case Type::BigNumber:
    return b.call("big.java_text", {b.call("big.strip_zeros", {converted.value})});
  default:
    return javaText(b, converted);
  }
}

namespace {

/// The numbers of Kettle's error codes, KVD001 and so on.
enum Code : uint8_t {
  IsNull = 1,
  TooLong,
  TooShort,
  WrongType,
  TooLow,
  TooHigh,
  NotListed,
  NotNumeric,
  LacksStart,
  LacksEnd,
  HasStart,
  HasEnd,
  LacksPattern,
  HasPattern,
  IsNotNull,
};

class Rule {
public:
  /// `violations` is a variable. `isSourced` tells whether the value is among those that another step sent.
  Rule(StageBuilder &b, const Setting &rule, Ref violations, std::optional<Ref> isSourced)
      : b(b), rule(rule), violations(violations), isSourced(isSourced),
        stopsAtFirst(!b.step["validate_all"].flag()), field(materialize(b, b.field(rule["name"]))),
        constants{.name = field.meta.name,
                  .type = readType(rule["data_type"]),
                  .mask = b.step.resolved(rule["conversion_mask"]),
                  .decimalSymbol = b.step.resolved(rule["decimal_symbol"]),
                  .groupingSymbol = b.step.resolved(rule["grouping_symbol"])} {
    rule.ignore({"validation_name"});
    checkMask(rule["conversion_mask"], constants.mask, constants.type);
  }

  /// Leaves `done` at the first violation, unless all are wanted.
  void check(ir::Label label) {
    done = label;
    Ref isNull = isNullOrEmpty(b, field), isPresent = b.call("boolean.not", {isNull});
    if (!rule["null_allowed"].flag())
      report(isNull, IsNull, "is null");
    if (rule["only_null_allowed"].flag())
      report(isPresent, IsNotNull, "is not null, though only null is allowed");
    if (rule["data_type_verified"].flag() && constants.type != Type::Void &&
        constants.type != field.meta.type) {
      report(b.boolean(true), WrongType,
             fmt::format("has the type {} instead of {}", kettleTypeName(field.meta.type),
                         kettleTypeName(constants.type)));
    }
    if (constants.type == Type::Void)
      constants.type = Type::String;
    b.when(isPresent, [&] {
      text = valueAs(b, field, Type::String);
      checkLengths();
      checkBounds();
      checkList();
      checkText();
    });
  }

private:
  void report(Ref isBroken, Code code, const std::string &complaint, std::optional<Ref> limit = {}) {
    auto ownOr = [&](std::string_view tag, ir::Builder::Expression standard) {
      return rule[tag].text().empty() ? standard() : b.expanded(rule[tag].text());
    };
    b.when(isBroken, [&] {
      Ref description = ownOr("error_description", [&] {
        Ref shown = b.call("value.or_else", {valueAs(b, field, Type::String), b.string("")});
        return b.call("string.concat",
                      {b.string(fmt::format("field `{}` has the value `", field.meta.name)), shown,
                       b.string("`, which " + complaint), limit.value_or(b.string(""))});
      });
      Ref codeText =
          ownOr("error_code", [&] { return b.string(fmt::format("KVD{:03}", static_cast<int>(code))); });
      b.set(violations, b.call("violations.add",
                               {b.get(violations), description, b.string(rule["name"].text()), codeText}));
      if (stopsAtFirst)
        b.leave(done);
    });
  }

  /// Runs a check that has a setting, unless that is empty once its variables are replaced.
  void checkBy(std::string_view tag, Code code, const std::string &complaint,
               FunctionRef<Ref(Ref)> isBroken) {
    std::string setting = rule[tag].text();
    if (setting.empty())
      return;
    Ref limit = b.once([&] {
      Ref expanded = b.expanded(setting);
      return b.call("value.select", {b.call("string.is_empty", {expanded}), b.null(Type::String), expanded});
    });
    report(b.both(b.call("value.is_present", {limit}), [&] { return isBroken(limit); }), code, complaint,
           limit);
  }

  Field constant(Ref setting) {
    return {constants, b.once([&] { return readReplacement(b, setting, constants); })};
  }

  void checkLengths() {
    auto count = [&](Ref limit) {
      return b.once([&] { return readAs(b, limit, {.name = field.meta.name, .mask = "0"}, Type::Integer); });
    };
    auto length = [&] { return b.call("string.length", {text}); };
    checkBy("min_length", TooShort, "is shorter than ",
            [&](Ref limit) { return b.call("integer.less", {length(), count(limit)}); });
    checkBy("max_length", TooLong, "is longer than ", [&](Ref limit) {
      Ref most = count(limit);
      return b.call("boolean.and", {b.call("integer.less_or_equal", {b.integer(0), most}),
                                    b.call("integer.less", {most, length()})});
    });
  }

  void checkBounds() {
    checkBy("min_value", TooLow, "is below ", [&](Ref limit) {
      return b.call("integer.less", {compareFields(b, field, constant(limit)), b.integer(0)});
    });
    checkBy("max_value", TooHigh, "is above ", [&](Ref limit) {
      return b.call("integer.less", {b.integer(0), compareFields(b, field, constant(limit))});
    });
  }

  void checkList() {
    std::vector<Setting> values = rule["allowed_value"].all("value");
    std::optional<Ref> isListed = isSourced;
    if (isSourced) {
      rule.ignore({"allowed_value"});
    } else if (!values.empty()) {
      Ref list = b.once([&] {
        Ref keys = b.call("dictionary.of_pairs", {b.settings(Attr::list())});
        for (const Setting &value : values)
          if (!value.text().empty())
            b.call("dictionary.add",
                   {keys, keyOf(b, constant(b.expanded(value.text())), field.meta, constants.type)});
        return keys;
      });
      isListed = b.call("value.is_present",
                        {b.call("dictionary.find", {list, keyOf(b, field, field.meta, constants.type)})});
    }
    if (isListed)
      report(b.call("boolean.not", {*isListed}), NotListed, "is not among the allowed values");
  }

  void checkText() {
    if (rule["only_numeric_allowed"].flag() && !isNumeric(field.meta.type))
      report(b.call("violations.has_non_digit", {text}), NotNumeric, "holds more than digits");

    auto has = [&](std::string_view test) {
      return [&, test](Ref part) { return b.call(test, {text, part}); };
    };
    auto matches = [&](std::string_view tag) {
      return [&, tag](Ref) {
        return b.call("regex.matches", {compileRegex(b, rule[tag], b.expanded(rule[tag].text())), text});
      };
    };
    auto negated = [&](auto test) {
      return [&, test](Ref limit) { return b.call("boolean.not", {test(limit)}); };
    };
    checkBy("start_string", LacksStart, "does not start with ", negated(has("string.starts_with")));
    checkBy("end_string", LacksEnd, "does not end with ", negated(has("string.ends_with")));
    checkBy("start_string_not_allowed", HasStart, "starts with ", has("string.starts_with"));
    checkBy("end_string_not_allowed", HasEnd, "ends with ", has("string.ends_with"));
    checkBy("regular_expression", LacksPattern, "does not match ", negated(matches("regular_expression")));
    checkBy("regular_expression_not_allowed", HasPattern, "matches ",
            matches("regular_expression_not_allowed"));
  }

  StageBuilder &b;
  Setting rule;
  Ref violations;
  std::optional<Ref> isSourced;
  bool stopsAtFirst;
  Field field;
  /// How the rule's bounds and listed values are written.
  FieldMeta constants;
  Ref text = Ref::None;
  ir::Label done{};
};

} // namespace

/// Puts a Boolean in front of each row: whether the rule's field has one of the values that `list` holds.
static Rows markSourced(Step &step, const Rows &rows, const Rows &list, const Setting &rule) {
  std::optional<size_t> checked = findField(rows.layout, rule["name"]),
                        listed = findField(list.layout, rule["sourcing_field"]);
  FieldMeta meta = checked ? rows.layout[*checked] : FieldMeta();
  Type listedType = listed ? list.layout[*listed].type : Type::String;
  auto keyOfField = [&](std::optional<size_t> position) {
    return [&, position](StageBuilder &b) {
      Ref text = position ? keyOf(b, b.row.fields[*position], meta, listedType) : b.null(Type::String);
      return makeKey(b, {{step.newField("", Type::String), text}});
    };
  };
  Rows members = step.map(list, [&](StageBuilder &b) { b.row.fields = {unnamed(b, keyOfField(listed)(b))}; });
  return lookUp(step, members, withKey(step, rows, keyOfField(checked)));
}

static void rejectRow(StageBuilder &b, Ref violations) {
  bool joins = b.step["concat_errors"].flag();
  std::string separator = b.step["concat_separator"].text();
  auto part = [&](Ref index, int64_t which) {
    return b.call("violations.part", {violations, index, b.integer(which)});
  };
  auto joined = [&](int64_t which) {
    return b.call("violations.join", {violations, b.string(separator), b.integer(which)});
  };
  if (!b.step.hasErrorHop()) {
    b.call("run.fail", {part(b.integer(0), 0)});
    return;
  }
  Ref count = b.call("violations.count", {violations});
  if (joins)
    b.reject(b.row, {count, joined(0), joined(1), joined(2)});
  else
    b.repeat(count, [&](Ref i) { b.reject(b.row, {b.integer(1), part(i, 0), part(i, 1), part(i, 2)}); });
}

static void lowerValidator(Step &step) {
  step.settings().ignore({"validate_all"});
  std::vector<Setting> rules = step.settings().all("validator_field"), sourced;
  std::vector<Rows> lists;
  for (const Setting &rule : rules) {
    rule.ignore({"sourcing_step", "sourcing_field", "error_code", "error_description"});
    if (!rule["is_sourcing_values"].flag())
      continue;
    auto earlier = std::ranges::find_if(sourced, [&](const Setting &other) {
      return sameName(other["sourcing_step"].text(), rule["sourcing_step"].text());
    });
    lists.push_back(earlier == sourced.end() ? step.inputFrom(rule["sourcing_step"])
                                             : lists[earlier - sourced.begin()]);
    sourced.push_back(rule);
  }
  Rows rows = step.input();
  for (size_t i = sourced.size(); i-- > 0;)
    rows = markSourced(step, rows, lists[i], sourced[i]);

  step.output(step.map(rows, [&](StageBuilder &b) {
    b.row.fields.erase(b.row.fields.begin(), b.row.fields.begin() + std::ssize(sourced));
    Ref violations = b.variable(b.null(Type::Object));
    b.block([&](ir::Label done) {
      auto mark = b.input.fields.begin();
      for (const Setting &rule : rules) {
        bool isSourced = rule["is_sourcing_values"].flag();
        Rule(b, rule, violations, isSourced ? std::optional((mark++)->value) : std::nullopt).check(done);
      }
    });
    Ref found = b.get(violations);
    b.when(b.call("value.is_null", {found}), [&] { b.emitRow(); }, [&] { rejectRow(b, found); });
  }));
}
KTRC_STEP(Validator, lowerValidator);

} // namespace ktrc::frontend
