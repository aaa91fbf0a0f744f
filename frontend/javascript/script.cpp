#include "frontend/javascript/script.h"

#include "frontend/project.h"

#include <fmt/core.h>

namespace ktrc::frontend::js {

Script::Script(std::string name, const Setting &setting, bool runs)
    : name(std::move(name)), setting(setting), source(setting.text()) {
  try {
    tree = parse(source);
  } catch (const SyntaxError &error) {
    if (!runs)
      return;
    Location place = setting.locationOfByte(error.offset);
    if (error.isXml)
      xmlAt = place;
    else if (error.isUnsupported)
      setting.diagnostics().error(place, "unsupported-script",
                                  fmt::format("uses {}, which ktrc does not support", error.message));
    else
      setting.diagnostics().error(place, "script-syntax", "has a syntax error: " + error.message);
  }
}

Location Script::locationOf(const Node &node) const {
  size_t end = std::min<size_t>(node.end, source.find_first_of("\r\n", node.begin));
  return setting.locationOfByte(node.begin, std::max<size_t>(end - node.begin, 1));
}

Rows lowerScript(Step &step, const Rows &rows, const ScriptStep &script) {
  Project &project = step.project();
  auto noRows = [&] { return Rows{.layout = script.output}; };
  std::optional<Obstacle> xml;
  for (const Script *tab : {script.start, script.main, script.end})
    if (tab && tab->xmlAt)
      xml = {*tab->xmlAt, "XML syntax (E4X)"};
    else if (tab && !tab->tree.isPresent())
      return noRows();
  if (step.inputIsUnknown()) {
    checkOnEngine(step, script);
    return noRows();
  }

  Obstacle obstacle{step.settings().location(), "--script-tier=engine"};
  if (project.scriptTier != ScriptTier::Engine) {
    Rows output;
    std::optional<Obstacle> met = xml ? xml : lowerNatively(step, rows, script, output);
    if (!met)
      return output;
    obstacle = *met;
  }
  if (project.scriptTier == ScriptTier::Native) {
    project.diagnostics.error(obstacle.location, "script-not-native",
                              fmt::format("uses {}, which --script-tier=native rules out", obstacle.what));
    return noRows();
  }
  project.remark(step.name(), obstacle.location,
                 "runs on the JavaScript engine, because of " + obstacle.what);
  return lowerOnEngine(step, rows, script, obstacle);
}

} // namespace ktrc::frontend::js
