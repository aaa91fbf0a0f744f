// Modified JavaScript Value. This file reads the settings; frontend/javascript does the rest.
#include "frontend/javascript/script.h"

namespace ktrc::frontend {

static void readScripts(const Step &step, js::ScriptStep &script) {
  auto add = [&](std::string name, const Setting &text, bool runs) {
    return script.tabs.emplace_back(std::make_unique<js::Script>(std::move(name), text, runs)).get();
  };
  if (!step["script"].text().empty()) {
    script.main = add("ScriptValue", step["script"], true);
    return step["jsScripts"].ignore();
  }
  const js::Script **roles[] = {&script.main, &script.start, &script.end};
  // The last tab of each role is the one that runs.
  std::vector<Setting> tabs = step["jsScripts"].all("jsScript");
  for (auto tab = tabs.rbegin(); tab != tabs.rend(); ++tab) {
    int64_t role = (*tab)["jsScript_type"].integer(0);
    bool runs = role >= 0 && role <= 2 && !*roles[role];
    const js::Script *added = add((*tab)["jsScript_name"].text(), (*tab)["jsScript_script"], runs);
    if (runs)
      *roles[role] = added;
  }
}

static void readResults(const Step &step, js::ScriptStep &script) {
  Row row;
  for (const FieldMeta &meta : script.input)
    row.fields.push_back({meta});
  for (const Setting &field : step["fields"].all("field")) {
    std::string variable = field["name"].text(), rename = field["rename"].textOr(variable);
    Type type = readType(field["type"]);
    if (variable.empty())
      field.error("missing-setting", "has a result field with no name");
    else if (type == Type::Void)
      field["type"].error("missing-setting", "gives its result `" + variable + "` no type");
    std::optional<size_t> position = row.fields.size();
    if (!field["replace"].flag()) {
      row.add(step.newField(rename, type), ir::Ref::None);
    } else if ((position = row.indexOf(variable)) ||
               (position = row.find(field[rename == variable ? "name" : "rename"]))) {
      FieldMeta &meta = row.fields[*position].meta;
      meta.type = type;
      meta.lazySource = nullptr;
      meta.lengthAtRunTime = nullptr;
      meta.origin = step.name();
    } else {
      field.ignore();
      continue;
    }
    row.fields[*position].meta.length = static_cast<int>(field["length"].integer(-1));
    row.fields[*position].meta.precision = static_cast<int>(field["precision"].integer(-1));
    script.results.push_back({field, variable, *position});
  }
  script.output = row.layout();
}

static void lowerJavaScript(Step &step) {
  // Rhino gives the same results at every level.
  step["optimizationLevel"].ignore();
  step.hasErrorHop();
  Rows rows = step.input();
  js::ScriptStep script{.isCompatible = step["compatible"].flag(true), .input = rows.layout};
  readScripts(step, script);
  readResults(step, script);
  step.output(js::lowerScript(step, rows, script));
}
KTRC_STEP(ScriptValueMod, lowerJavaScript);

} // namespace ktrc::frontend
