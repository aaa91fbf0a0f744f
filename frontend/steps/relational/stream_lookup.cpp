// Stream lookup: adds the fields of the last row of another stream that has the same key.
#include "frontend/lowering/value_text.h"
#include "frontend/steps/relational/keyed_rows.h"
#include "runtime/base/ascii.h"

#include <fmt/core.h>

namespace ktrc::frontend {

using ir::Ref;

/// Java reads the default by the type that the step lists. What it cannot read is null.
static Ref readDefault(StageBuilder &b, const Setting &value, Type type) {
  std::string text = value["default"].text();
  auto attempt = [&](ir::Builder::Expression read) {
    Ref result = b.variable(b.null(type));
    b.attempt([&] { b.set(result, read()); }, [](Ref) {});
    return b.get(result);
  };
  if (type == Type::Boolean)
    return b.boolean(equalsIgnoringAsciiCase(text, "Y") || equalsIgnoringAsciiCase(text, "TRUE"));
  if (text.empty())
    return b.null(type);
  switch (type) {
  case Type::String:
    return b.string(text);
  case Type::Integer:
    return attempt([&] { return b.call("setting.whole_number", {b.string(text), b.string("")}); });
  case Type::BigNumber:
    return attempt([&] { return b.call("setting.big_number", {b.string(text), b.string("")}); });
  case Type::Number:
    return attempt([&] { return b.call("java.parse_double", {b.string(text)}); });
  case Type::Date: {
    // Kettle uses the locale's short form of date and time, for which this is the American one.
    FieldMeta format{.name = "default", .type = type, .mask = "M/d/yy h:mm a", .lenientDate = true};
    return attempt([&] { return parseText(b, b.string(text), format); });
  }
  default:
    value["default"].error("bad-setting",
                           fmt::format("can have no default of type {}", kettleTypeName(type)));
    return b.null(type);
  }
}

/// A default of another type than the field's is converted only for a row that needs it, since that can fail.
static Ref orDefault(StageBuilder &b, Ref isFound, const Field &found, const Setting &value) {
  Type listed = readType(value["type"]);
  if (listed == Type::Void)
    listed = Type::String;
  if (value["default"].text().empty() && (listed != Type::Boolean || found.meta.type != listed))
    return found.value;
  Field fallback = unnamed(b, b.once([&] { return readDefault(b, value, listed); }));
  fallback.meta.name = found.meta.name;
  return b.choose(
      isFound, [&] { return found.value; }, [&] { return comparedAs(b, fallback, found.meta).value; });
}

static void lowerStreamLookup(Step &step) {
  // These choose how Kettle stores the table. Only its sorted list compares keys rather than hash them.
  step.settings().ignore({"input_sorted", "integer_pair", "sorted_list"});
  bool comparesKeys = step["preserve_memory"].flag() && step["sorted_list"].flag();
  std::vector<Setting> keys = step["lookup"].all("key"), values = step["lookup"].all("value");
  if (keys.empty())
    step["lookup"].error("missing-setting", "has no key to look up");
  auto keyOf = [&](StageBuilder &b, const std::vector<Field> &fields) {
    return comparesKeys ? makeKey(b, fields) : makeIdentityKey(b, fields);
  };

  Row tableKey;
  Rows table = withKey(step, step.inputFrom(step["from"]), [&](StageBuilder &b) {
    for (const Setting &key : keys)
      tableKey.fields.push_back(b.field(key["field"]));
    std::vector<Field> returned;
    for (const Setting &value : values) {
      // A default has the field's type, so it cannot stand among lazy values.
      Field field = b.field(value["name"]);
      bool hasDefault = !value["default"].text().empty() || readType(value["type"]) == Type::Boolean;
      returned.push_back(hasDefault ? materialize(b, field) : field);
      returned.back().meta.name = value["rename"].textOr(value["name"].text());
      returned.back().meta.origin = step.name();
    }
    b.row.fields = std::move(returned);
    return keyOf(b, tableKey.fields);
  });

  Rows rows = withKey(step, step.input(), [&](StageBuilder &b) {
    std::vector<Field> fields;
    for (size_t i = 0; i < keys.size(); ++i) {
      Field field = b.field(keys[i]["name"]);
      const FieldMeta &like = tableKey.fields[i].meta;
      if (like.type == Type::String && field.meta.type != Type::String)
        field = unnamed(b, compatibleText(b, field));
      fields.push_back(comparedAs(b, field, like));
    }
    return keyOf(b, fields);
  });

  step.output(step.map(lookUp(step, table, rows), [&](StageBuilder &b) {
    Ref isFound = b.input.fields.front().value;
    std::span<Field> found = std::span(b.row.fields).last(values.size());
    for (size_t i = 0; i < values.size(); ++i)
      found[i].value = orDefault(b, isFound, found[i], values[i]);
    renameClashes(b, 1);
  }));
}
KTRC_STEP(StreamLookup, lowerStreamLookup);

} // namespace ktrc::frontend
