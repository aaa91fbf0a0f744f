#include "frontend/streamsets/pipeline.h"

#include "frontend/sources.h"
#include "frontend/streamsets/stages.h"
#include "runtime/base/error.h"
#include "runtime/engine/program.h"
#include "runtime/io/path.h"
#include "runtime/streamsets/ports.h"
#include "runtime/streamsets/script/libraries.h"

#include <algorithm>
#include <list>

namespace ktrc::frontend::streamsets {
namespace {

using namespace ktrc::streamsets;

std::vector<std::string> textsOf(const Json &list) {
  std::vector<std::string> texts;
  for (const Json &item : list.items)
    texts.push_back(item.text);
  return texts;
}

class PipelineLowering {
public:
  PipelineLowering(Project &project, const Json &pipeline, std::span<const std::string> grants)
      : project(project), diagnostics(project.diagnostics), pipeline(pipeline), grants(grants) {}

  ir::Document run(std::string_view fileName) {
    readHeader(fileName);
    refuseSideStages();
    lowerStages();
    if (diagnostics.errorCount() > 0)
      return {};
    if (!batchEnds) {
      diagnostics.error(pipeline.location, "bad-pipeline", "the pipeline has no origin");
      return {};
    }
    if (!pipeline["errorStage"].isNull)
      lowerStage(pipeline["errorStage"], std::exchange(errors, {}), true);
    graph.nodes.push_back({.inputs = {{.streams = {*batchEnds}, .operands = 1}},
                           .kind = "sdc.commit",
                           .settings = Attr::dict({})});
    return {.name = scope.name, .settings = header.settings, .transformation = std::move(graph)};
  }

private:
  void readHeader(std::string_view fileName) {
    Diagnostics::Subject subject(diagnostics, "the pipeline");
    Config config(diagnostics, scope, pipeline.location);
    config.addConfiguration(pipeline["configuration"]);
    scope.name = pipeline["title"].text.empty() ? fileName : pipeline["title"].text;
    Attr parameters = Attr::list();
    for (const Json &constant : config["constants"].items)
      if (const std::string &name = constant["key"].text; !name.empty()) {
        scope.parameters.push_back({name, project.options.defined.get(name, constant["value"].text)});
        parameters.add(Attr::dict({{"name", name}, {"default", scope.parameters.back().value}}));
      }
    config.choose("executionMode", "STANDALONE");
    config.choose("deliveryGuarantee", "AT_LEAST_ONCE");
    config.choose("errorRecordPolicy", "ORIGINAL_RECORD STAGE_RECORD");
    config.takeInteger("rateLimit", "0");
    if (const Json &retries = config["shouldRetry"];
        retries.text == "true" && config["retryAttempts"].text != "0")
      diagnostics.warning(
          retries.location, "pipeline-retries",
          "is set to retry, but the executable exits after a failure; have its supervisor start it again");
    if (!config["emailIDs"].items.empty() || !config["webhookConfigs"].items.empty())
      diagnostics.warning(pipeline["configuration"].location, "pipeline-notifies",
                          "has e-mail or webhook notifications, which are not sent");
    // These name stages that the export also holds in full, or concern other execution modes or the server.
    config.ignore("badRecordsHandling statsAggregatorStage startEventStage stopEventStage testOriginStage "
                  "retryAttempts "
                  "emailIDs webhookConfigs notifyOnStates maxRunners runnerIdleTIme "
                  "shouldCreateFailureSnapshot memoryLimit* "
                  "cluster* workerCount mesos* hdfsS3ConfDir edgeHttpUrl spark* logLevel ludicrousMode* "
                  "preprocessScript "
                  "advancedErrorHandling triggerInterval amazonEMRConfig.* transformerEMRConfig.* "
                  "transformerEmr* sdcEmr* "
                  "databricksConfig.* livyConfig.* hdInsightConfig.* googleCloud* emr* callbackUrl "
                  "connectionConfigBean.* sqlServerBdc*");
    config.finish();
    header.settings = config.settings.set("path", fileName)
                          .set("parameters", parameters)
                          .set("pipelineId", pipeline["pipelineId"].text);
  }

  void refuseStage(const Json &stage) {
    diagnostics.error(stage["stageName"].isNull ? stage.location : stage["stageName"].location,
                      "unsupported-stage",
                      fmt::format("stage `{}` is a {}, which ktrc does not support here",
                                  stage["instanceName"].text, stage["stageName"].text));
  }

  void refuseSideStages() {
    for (const char *key : {"startEventStages", "stopEventStages"})
      for (const Json &stage : pipeline[key].items)
        if (!stage["stageName"].text.ends_with("_devnull_ToErrorNullDTarget"))
          refuseStage(stage);
    if (!pipeline["fragments"].items.empty())
      diagnostics.error(pipeline["fragments"].location, "unsupported-setting",
                        "the pipeline uses fragments, which ktrc does not support");
  }

  /// A stage's turn comes once all its input lanes exist.
  void lowerStages() {
    std::list<const Json *> waiting;
    for (const Json &stage : pipeline["stages"].items)
      waiting.push_back(&stage);
    auto isReady = [&](const Json *stage) {
      return std::ranges::all_of((*stage)["inputLanes"].items,
                                 [&](const Json &lane) { return lanes.contains(lane.text); });
    };
    for (auto next = waiting.end(); (next = std::ranges::find_if(waiting, isReady)) != waiting.end();
         waiting.erase(next)) {
      std::vector<ir::StreamId> inputs;
      for (const std::string &lane : textsOf((**next)["inputLanes"]))
        inputs.push_back(lanes.at(lane));
      lowerStage(**next, inputs, false);
    }
    for (const Json *stage : waiting)
      diagnostics.error(
          (*stage)["inputLanes"].location, "bad-pipeline",
          fmt::format("stage `{}` reads a lane that no earlier stage writes", (*stage)["instanceName"].text));
  }

  ir::StreamId addStream(const char *column = "record") { return graph.addStream({{column, Type::Object}}); }

  void lowerStage(const Json &json, std::vector<ir::StreamId> inputs, bool isErrorStage) {
    ir::Node node{.step = static_cast<ir::StepId>(graph.steps.size()), .outputs = {addStream(), addStream()}};
    graph.steps.push_back({json["instanceName"].text});
    errors.push_back(node.outputs[errorPort]);
    for (const std::string &lane : textsOf(json["eventLanes"]))
      lanes[lane] = node.outputs[eventPort];

    Config config(diagnostics, scope, json.location);
    StageInput stage{project, grants, json, config, textsOf(json["outputLanes"])};
    const StageKind *kind = findStageKind(json["stageName"].text);
    if (kind && (kind->role == Role::ErrorStage) == isErrorStage)
      readStage(*kind, stage, !inputs.empty());
    else
      refuseStage(json);
    for (const std::string &lane : stage.outputLanes)
      node.outputs.push_back(lanes[lane] = addStream());
    if (!kind)
      return;
    if (kind->role == Role::Origin)
      node.outputs.push_back(*(batchEnds = addStream("batch")));
    else
      node.inputs = {{.streams = std::move(inputs), .operands = 1}};
    if (kind->operatorKind == "sdc.local_fs" && batchEnds)
      node.inputs.push_back({.streams = {*batchEnds}, .operands = 1});
    node.kind = kind->operatorKind;
    node.settings = std::move(config.settings);
    graph.nodes.push_back(std::move(node));
  }

  void readStage(const StageKind &kind, StageInput &stage, bool hasInputs) {
    const Json &json = stage.json;
    Diagnostics::Subject subject(diagnostics, fmt::format("stage `{}`", json["instanceName"].text));
    bool isOrigin = kind.role == Role::Origin, writesLanes = isOrigin || kind.role == Role::Processor;
    if (isOrigin ? hasInputs || batchEnds : !hasInputs)
      diagnostics.error(json.location, "bad-pipeline",
                        isOrigin ? "is an origin, but not the first and only one" : "has no input lane");
    if (kind.operatorKind != "sdc.select" && stage.outputLanes.size() != writesLanes)
      diagnostics.error(json.location, "bad-pipeline",
                        writesLanes ? "must have one output lane" : "can have no output lane");
    if (!json["eventLanes"].items.empty() && kind.operatorKind != "sdc.directory" &&
        kind.operatorKind != "sdc.javascript")
      diagnostics.error(json["eventLanes"].location, "unsupported-setting",
                        "has an event lane, but ktrc makes no events for this kind of stage");

    Config &config = stage.config;
    config.addConfiguration(json["configuration"]);
    for (const Json &service : json["services"].items)
      config.addConfiguration(service["configuration"]);
    config.choose("stageOnRecordError", kind.role == Role::ErrorStage ? "STOP_PIPELINE TO_ERROR DISCARD"
                                                                      : "TO_ERROR DISCARD STOP_PIPELINE");
    config.takePaths("stageRequiredFields");
    config.takeExpressions("stageRecordPreconditions");
    kind.read(stage);
    config.finish();
  }

  Project &project;
  Diagnostics &diagnostics;
  const Json &pipeline;
  std::span<const std::string> grants;
  /// These two stand in for a run, when settings are checked.
  Document header;
  Scope scope{.document = &header};

  ir::Transformation graph;
  std::map<std::string, ir::StreamId> lanes;
  std::vector<ir::StreamId> errors;
  std::optional<ir::StreamId> batchEnds;
};

} // namespace

void compilePipeline(Project &project, SourceFile &file, std::span<const std::string> grants) {
  std::string path = normalisePath(file.path);
  Json root;
  try {
    project.sources->contents[path] = file.text = readScript(path);
    root = Json::parse(file);
  } catch (const Error &error) {
    return project.diagnostics.error({}, "unreadable-file", fmt::format("{}: {}", file.path, error.message));
  }
  if (root["pipelineConfig"].isNull)
    return project.diagnostics.error(root.location, "not-a-pipeline",
                                     "this is no StreamSets export: it has no `pipelineConfig`");
  project.add(PipelineLowering(project, root["pipelineConfig"], grants).run(baseName(path)));
}

} // namespace ktrc::frontend::streamsets
