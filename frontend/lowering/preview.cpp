#include "frontend/lowering/preview.h"

#include "frontend/lowering/step_graph.h"
#include "frontend/lowering/values.h"
#include "frontend/project.h"
#include "runtime/database/dialect.h"
#include "runtime/engine/program.h"

#include <fmt/core.h>

#include <algorithm>

namespace ktrc::frontend {

static constexpr std::string_view writers =
    "CubeOutput Delete ExcelOutput ExecSQL ExecSQLRow InsertUpdate KafkaProducerOutput Mail MongoDbOutput "
    "MySQLBulkLoader PGBulkLoader ProcessFiles PropertyOutput SFTPPut SQLFileOutput SynchronizeAfterMerge "
    "TableOutput TextFileOutput TextFileOutputLegacy TypeExitExcelWriterStep Update XMLOutput";
/// Their rows depend on what they change. Files and databases refuse such a change themselves.
static constexpr std::string_view remoteCallers = "HTTPPOST JobExecutor Rest";

static const Attr &previewOf(const Project &project) {
  return (project.running ? project.running->settings : project.module.settings)["preview"];
}

static bool holdsPreviewedStep(const StepGraph &graph) {
  const Attr &preview = previewOf(graph.project);
  return preview.isSet() && !graph.inlining &&
         graph.project.lowering->document.settings["path"].text() == preview["path"].text();
}

static void passRowsOn(Step &step) {
  step.hasErrorHop();
  step.output(step.input());
}

static void refuse(Step &step) {
  step["type"].error("not-previewable", "may change something elsewhere, so a preview cannot run it");
}

static std::vector<bool> findFeeders(const StepGraph &graph) {
  const std::string &name = previewOf(graph.project)["step"].text();
  std::vector<bool> feeds(graph.vertices.size());
  std::vector<size_t> pending;
  if (std::optional<size_t> previewed = graph.find(name); previewed && graph.vertices[*previewed].runs) {
    pending.push_back(*previewed);
  } else {
    std::vector<std::string> names;
    for (const StepGraph::Vertex &vertex : graph.vertices)
      if (vertex.runs)
        names.push_back(vertex.name);
    graph.root.error("unknown-step", fmt::format("runs no step `{}`{}", name, didYouMean(name, names)));
  }
  while (!pending.empty()) {
    size_t position = pending.back();
    pending.pop_back();
    feeds[position] = true;
    for (size_t hop : graph.vertices[position].incoming)
      if (!feeds[graph.hops[hop].from])
        pending.push_back(graph.hops[hop].from);
  }
  return feeds;
}

std::vector<void (*)(Step &)> standInsForPreview(StepGraph &graph) {
  std::vector<void (*)(Step &)> standIns(graph.vertices.size());
  if (!previewOf(graph.project).isSet())
    return standIns;
  std::vector<bool> feeds =
      holdsPreviewedStep(graph) ? findFeeders(graph) : std::vector(standIns.size(), true);
  for (size_t i = 0; i < standIns.size(); ++i) {
    StepGraph::Vertex &vertex = graph.vertices[i];
    std::string type = vertex.setting["type"].text();
    if (!feeds[i]) {
      // The hops that arrive from feeders stay, so that those route and distribute as always.
      for (size_t hop : std::exchange(vertex.outgoing, {}))
        std::erase(graph.vertices[graph.hops[hop].to].incoming, hop);
      standIns[i] = [](Step &) {};
    } else if (db::listsWord(writers, type)) {
      standIns[i] = passRowsOn;
    } else if (db::listsWord(remoteCallers, type) &&
               (type != "Rest" || vertex.setting["method"].text() != "GET" ||
                vertex.setting["dynamicMethod"].flag())) {
      standIns[i] = refuse;
    }
    if (standIns[i])
      vertex.setting.ignore();
  }
  return standIns;
}

Rows tapForPreview(Step &step, const Rows &rows) {
  if (!holdsPreviewedStep(step.stepGraph()) ||
      !sameName(step.name(), previewOf(step.project())["step"].text()))
    return rows;
  Rows shown;
  Rows onward = step.map(rows, [&](StageBuilder &b) {
    Row texts;
    for (const Field &field : b.row.fields)
      texts.add({.name = field.meta.name}, valueAs(b, field, Type::String));
    b.emitTo(shown, texts);
    b.emitRow();
  });
  Attr fields = Attr::list();
  for (const FieldMeta &field : rows.layout)
    fields.add(Attr::dict({{"name", field.name}, {"type", kettleTypeName(field.type)}}));
  step.addOperator("preview.collect", Attr::dict({{"fields", fields}}), {{shown}}, {});
  return onward;
}

} // namespace ktrc::frontend
