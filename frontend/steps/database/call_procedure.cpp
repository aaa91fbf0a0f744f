// Call DB procedure.
#include "frontend/steps/database/database_step.h"

namespace ktrc::frontend {

static void lowerCallProcedure(Step &step) {
  Attr settings = databaseSettings(step), directions = Attr::list();
  auto result = [&](std::string name, Type type) {
    return step.newField(std::move(name), type == Type::Void ? Type::String : type);
  };
  Layout results;
  if (Type type = readType(step["result"]["type"]); !step["result"]["name"].text().empty())
    results.push_back(result(step["result"]["name"].text(), type));
  settings.set("routine", step["procedure"].text())
      .set("returns", !results.empty())
      .set("autoCommit", step["auto_commit"].flag(true));

  // An INOUT argument comes out as a further field, which then replaces its own.
  std::vector<std::pair<size_t, size_t>> fieldsAndResults;
  size_t width = 0;
  OperatorInput input =
      withOperands(step, step.hasInput() ? step.input() : step.singleRow(), [&](StageBuilder &b) {
        constexpr std::string_view names[] = {"IN", "OUT", "INOUT"};
        std::vector<Field> operands;
        width = b.row.fields.size();
        for (const Setting &argument : step["lookup"].all("arg")) {
          std::string_view direction = names[argument["direction"].choice(names)];
          std::string name = argument["name"].text();
          Type type = readType(argument["type"]);
          directions.add(direction);
          if (direction != "OUT")
            operands.push_back(b.field(argument["name"]));
          if (std::optional<size_t> own = b.row.indexOf(name); own && direction == "INOUT")
            fieldsAndResults.emplace_back(*own, results.size());
          if (direction != "IN")
            results.push_back(result(name, direction == "OUT" ? type : operands.back().meta.type));
        }
        return operands;
      });
  Rows rows =
      addRowOperator(step, "db.call", settings.set("arguments", directions), input, results, "DBP001");
  step.output(step.map(rows, [&](StageBuilder &b) {
    for (auto pair = fieldsAndResults.rbegin(); pair != fieldsAndResults.rend(); ++pair) {
      auto made = b.row.fields.begin() + static_cast<ptrdiff_t>(width + pair->second);
      b.row.fields[pair->first].value = made->value;
      b.row.fields[pair->first].meta.lazySource = nullptr;
      b.row.fields.erase(made);
    }
  }));
}
KTRC_STEP(DBProc, lowerCallProcedure);

} // namespace ktrc::frontend
