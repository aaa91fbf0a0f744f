#include "frontend/steps/relational/keyed_rows.h"

#include "frontend/lowering/value_text.h"

namespace ktrc::frontend {

using ir::Ref;

Field unnamed(StageBuilder &b, Ref value) { return {b.step.newField("", b.typeOf(value)), value}; }

std::vector<Field> listedFields(StageBuilder &b, const Setting &list) {
  std::vector<Field> fields;
  for (const Setting &field : list.all("field"))
    fields.push_back(b.field(field["name"]));
  return fields;
}

/// The built-in that adds the field to a key, and the value to give it.
static std::pair<std::string_view, Ref> keyPart(StageBuilder &b, const Field &field) {
  const FieldMeta &meta = field.meta;
  switch (meta.storedType()) {
  case Type::String: {
    Ref text = trimText(b, b.call("convert.empty_to_null", {field.value}), meta.trim);
    if (meta.collatorStrength) {
      Ref collator = b.once([&] { return b.call("key.collator", {b.integer(*meta.collatorStrength)}); });
      return {"key.add_string", b.call("key.collate", {collator, text})};
    }
    return {meta.caseInsensitive ? "key.add_folded_string" : "key.add_string", text};
  }
  case Type::Number:
    return {"key.add_number", field.value};
  case Type::Date:
  case Type::Timestamp:
    return {"key.add_instant", field.value};
  case Type::BigNumber:
    return {"key.add_encoded", b.call("key.of_big", {field.value})};
  case Type::Binary:
    return {"key.add_encoded", b.call("key.of_binary", {field.value})};
  default:
    return {"key.add_integer", field.value};
  }
}

Ref makeKey(StageBuilder &b, const std::vector<Field> &fields) {
  // The values come first, so that nothing is allocated while the key grows.
  std::vector<std::pair<std::string_view, Ref>> parts;
  for (const Field &field : fields)
    parts.push_back(keyPart(b, materialize(b, field)));
  Ref key = b.call("key.start");
  for (size_t i = 0; i < parts.size(); ++i)
    key = b.call(parts[i].first, {key, parts[i].second, b.boolean(fields[i].meta.descending)});
  return b.call("key.finish", {key});
}

Ref makeIdentityKey(StageBuilder &b, std::vector<Field> fields) {
  for (Field &field : fields) {
    field = materialize(b, field);
    if (field.meta.type == Type::BigNumber)
      field = unnamed(b, b.call("big.java_text", {field.value}));
    field.meta.caseInsensitive = field.meta.descending = false;
    field.meta.collatorStrength.reset();
  }
  return makeKey(b, fields);
}

Field comparedAs(StageBuilder &b, const Field &field, const FieldMeta &like) {
  Field result = materialize(b, field);
  Ref value = result.meta.type == like.type ? result.value : convertTo(b, result, like);
  result = {like, value};
  result.meta.lazySource = nullptr;
  return result;
}

Ref startsRun(StageBuilder &b, Ref key) {
  Ref previous = b.state([&] { return b.null(Type::Binary); });
  Ref isSame = b.call("value.or_else", {b.call("key.equal", {b.get(previous), key}), b.boolean(false)});
  b.set(previous, key);
  return b.call("boolean.not", {isSame});
}

Rows withKey(Step &step, const Rows &rows, KeyCode code) {
  return step.map(rows, [&](StageBuilder &b) {
    Field key = unnamed(b, code(b));
    b.row.fields.insert(b.row.fields.begin(), key);
  });
}

void dropFields(StageBuilder &b, size_t count) {
  b.row.fields.erase(b.row.fields.begin(), b.row.fields.begin() + static_cast<ptrdiff_t>(count));
}

void renameClashes(StageBuilder &b, size_t dropped) {
  dropFields(b, dropped);
  for (Field &field : std::exchange(b.row.fields, {}))
    b.row.add(std::move(field.meta), field.value);
}

Rows sortByKey(Step &step, const Rows &keyed, const std::string &folder) {
  return step
      .addOperator("rows.sort", Attr::dict({{"folder", folder}}), {{keyed, 1, true}},
                   {{{keyed.layout.front()}, {0}}})
      .front();
}

Rows lookUp(Step &step, const Rows &table, const Rows &keyed) {
  return step
      .addOperator("rows.lookup", Attr::dict({}), {{table, 1, true}, {step.after(keyed, table), 1}},
                   {{{step.newField("", Type::Boolean)}, {1, 0}}})
      .front();
}

Rows mergeJoin(Step &step, const std::vector<Rows> &keyed, Attr settings) {
  std::vector<OperatorInput> inputs;
  OperatorOutput output;
  for (const Rows &rows : keyed) {
    output.carriedPorts.push_back(static_cast<uint32_t>(inputs.size()));
    inputs.push_back({rows, 1, true});
  }
  return step.addOperator("rows.merge_join", std::move(settings), inputs, {output}).front();
}

Rows foldRuns(Step &step, const Rows &keyed, const Attr &aggregates, bool givesRowForNone) {
  Layout results = keyed.layout;
  for (size_t i = 1; i < results.size(); ++i)
    if (aggregates.items()[i - 1]["kind"].text() == "distinct")
      results[i].type = Type::Integer;
  Attr settings = Attr::dict({{"aggregates", aggregates}, {"always", givesRowForNone}});
  return step.addOperator("group.fold", std::move(settings), {{keyed}}, {{results}}).front();
}

Rows lastOfEachKey(Step &step, const Rows &keyed) {
  std::vector<Attr> lasts(keyed.layout.size() - 1, Attr::dict({{"kind", "last"}}));
  return foldRuns(step, sortByKey(step, keyed), Attr::list(std::move(lasts)));
}

} // namespace ktrc::frontend
