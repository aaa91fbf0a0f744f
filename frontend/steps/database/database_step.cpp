#include "frontend/steps/database/database_step.h"

#include "frontend/database/connections.h"
#include "frontend/lowering/step_graph.h"
#include "runtime/number/rounding.h"

#include <algorithm>

namespace ktrc::frontend {

Attr databaseSettings(Step &step) {
  return Attr::dict({{"connection", findConnection(step.project(), step["connection"])}});
}

/// Whether a step downstream may look at a database, itself or through a child.
static bool leadsToDatabase(const StepGraph &graph, size_t position, std::vector<bool> &seen) {
  return std::ranges::any_of(graph.vertices[position].outgoing, [&](size_t hop) {
    size_t next = graph.hops[hop].to;
    if (seen[next])
      return false;
    seen[next] = true;
    const Setting &step = graph.vertices[next].setting;
    return step["connection"].exists() || step["specification_method"].exists() ||
           leadsToDatabase(graph, next, seen);
  });
}

Attr writerSettings(Step &step, const Setting &schema, const Setting &table, const Setting &commit,
                    std::string_view ifZero) {
  Attr settings = databaseSettings(step);
  std::string size = commit.textOr("0");
  settings.set("schema", schema.text()).set("table", table.text()).set("commit", size == "0" ? ifZero : size);
  const StepGraph &graph = step.stepGraph();
  std::vector<bool> seen(graph.vertices.size());
  if (leadsToDatabase(graph, *graph.find(step.name()), seen))
    settings.set("holdsRows", true);
  return settings;
}

Field boundValue(StageBuilder &b, const Field &given) {
  Field field = materialize(b, given);
  Type type = field.meta.type;
  if (type == Type::String)
    field.value = b.call("value.select", {isNullOrEmpty(b, field), b.null(type), field.value});
  else if (type == Type::Number && field.meta.precision >= 0)
    field.value = b.call("number.round_to", {field.value, b.integer(field.meta.precision),
                                             b.integer(static_cast<int>(Rounding::HalfEven))});
  else if (type == Type::Date && field.meta.precision == 1)
    field.value = b.call("date.start_of_day",
                         {b.once([&] { return b.call("date.zone", {b.string("")}); }), field.value});
  return field;
}

Field textOperand(StageBuilder &b, const Field &field) {
  return {b.step.newField("", Type::String), valueAs(b, field, Type::String)};
}

OperatorInput withOperands(Step &step, const Rows &rows, Operands operands, std::string_view errorCode) {
  size_t count = 0;
  Rows extended = step.map(rows, [&](StageBuilder &b) {
    auto prepend = [&] {
      std::vector<Field> fields = operands(b);
      for (Field &field : fields)
        field = boundValue(b, field);
      count = fields.size();
      b.row.fields.insert(b.row.fields.begin(), fields.begin(), fields.end());
      b.emitRow();
    };
    errorCode.empty() ? prepend() : b.guard(errorCode, prepend);
  });
  return {extended, count};
}

Rows addRowOperator(Step &step, std::string_view kind, Attr settings, const OperatorInput &input,
                    const Layout &results, std::string_view errorCode) {
  bool rejects = !errorCode.empty() && step.hasErrorHop();
  if (rejects)
    settings.set("errorHop", true);
  Layout made = {step.newField("", Type::String)};
  made.insert(made.end(), results.begin(), results.end());
  return step.map(
      step.addOperator(kind, std::move(settings), {input}, {{made, {0}}}).front(), [&](StageBuilder &b) {
        const std::vector<Field> &fields = b.input.fields;
        Row carried{{fields.begin() + static_cast<ptrdiff_t>(made.size()), fields.end()}};
        b.row = carried;
        for (size_t i = 1; i < made.size(); ++i)
          if (!fields[i].meta.name.empty())
            b.row.add(fields[i].meta, fields[i].value);
        if (rejects)
          b.when(
              b.call("value.is_null", {fields[0].value}), [&] { b.emitRow(); },
              [&] {
                b.reject(carried, {b.integer(1), fields[0].value, b.null(Type::String), b.string(errorCode)});
              });
      });
}

} // namespace ktrc::frontend
