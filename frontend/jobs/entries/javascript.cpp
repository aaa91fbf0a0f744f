// The job's JavaScript entry. Its script becomes the one step of a transformation that no file holds.
#include "frontend/javascript/script.h"
#include "frontend/jobs/entry.h"
#include "frontend/lowering/step_graph.h"

namespace ktrc::frontend {

static void lowerJavaScriptEntry(Entry &entry) {
  std::string name = entry["name"].text();
  ir::Document document{.name = name, .settings = Attr::dict({})};
  StepGraph graph(entry.project, entry.element, document.transformation, nullptr);
  graph.vertices.push_back({.name = name, .setting = entry.element, .runs = true});
  Step step(graph, 0, 0);

  js::ScriptStep script{.isJobEntry = true, .output = {step.newField("outcome", Type::Boolean)}};
  script.main = script.tabs.emplace_back(std::make_unique<js::Script>(name, entry["script"], true)).get();
  step.map(js::lowerScript(step, step.singleRow(), script), [](StageBuilder &b) {
    b.call("js.set_outcome", {b.currentStep(), b.row.fields.front().value});
    b.emitNothing();
  });
  entry.call("js.evaluate").set("document", entry.project.add(std::move(document))).keepErrors();
}
KTRC_JOB_ENTRY(EVAL, lowerJavaScriptEntry);

} // namespace ktrc::frontend
