// The kinds of StreamSets stage: for each, its operator and the function that reads its settings.
#pragma once

#include "frontend/project.h"
#include "frontend/streamsets/config.h"

namespace ktrc::frontend::streamsets {

struct StageInput {
  Project &project;
  /// The real paths of the folders that scripts may read.
  std::span<const std::string> grants;
  const Json &json;
  Config &config;
  /// In the order of the operator's ports.
  std::vector<std::string> outputLanes;
};

enum class Role : uint8_t { Origin, Processor, Destination, ErrorStage };

struct StageKind {
  /// The stage's name after `com_streamsets_pipeline_stage_`.
  std::string_view id;
  Role role;
  std::string_view operatorKind;
  void (*read)(StageInput &stage);
};

const StageKind *findStageKind(std::string_view stageName);

void readRawData(StageInput &stage);
void readDirectory(StageInput &stage);
void readLocalFs(StageInput &stage);
void readErrorFiles(StageInput &stage);
void readJavaScript(StageInput &stage);

} // namespace ktrc::frontend::streamsets
