"""Writes StreamSets exports from short descriptions, which are Python files that call the functions below.

A stage reads the output lane of the stage before it, unless `inputs` names other lanes.
"""

import json
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]

KINDS = {
    "Raw": "devtest_rawdata_RawDataDSource",
    "Directory": "origin_spooldir_SpoolDirDSource",
    "Script": "processor_javascript_JavaScriptDProcessor",
    "Expressions": "processor_expression_ExpressionDProcessor",
    "Selector": "processor_selector_SelectorDProcessor",
    "Remover": "processor_fieldfilter_FieldFilterDProcessor",
    "Renamer": "processor_fieldrenamer_FieldRenamerDProcessor",
    "Converter": "processor_fieldtypeconverter_FieldTypeConverterDProcessor",
    "Hasher": "processor_fieldhasher_FieldHasherDProcessor",
    "Files": "destination_localfilesystem_LocalFileSystemDTarget",
    "Trash": "destination_devnull_NullDTarget",
    "ToError": "destination_toerror_ToErrorDTarget",
    "Finisher": "executor_finishpipeline_PipelineFinisherDExecutor",
    "Discard": "destination_devnull_ToErrorNullDTarget",
    "ErrorFiles": "destination_recordstolocalfilesystem_ToErrorLocalFSDTarget",
}
DESTINATIONS = {"Files", "Trash", "ToError", "Finisher", "Discard", "ErrorFiles"}


def configuration(settings: Json) -> list[Json]:
    return [{"name": name, "value": value} for name, value in settings.items()]


def stage(kind: str, settings: Json | None = None, **lanes: list[str]) -> Json:
    return {
        "instanceName": kind,
        "stageName": "com_streamsets_pipeline_stage_" + KINDS.get(kind, kind),
        "configuration": configuration(settings or {}),
        **{name[:-1] + "Lanes": value for name, value in lanes.items()},
    }


def raw(text: str) -> Json:
    return stage("Raw", {"rawData": text, "stopAfterFirstBatch": True})


def files(folder: str = "out", settings: Json | None = None, **lanes: list[str]) -> Json:
    given = {"dirPathTemplate": folder, **(settings or {})}
    return stage("Files", {"configs." + name: value for name, value in given.items()}, **lanes)


def directory(settings: Json) -> list[Json]:
    """The origin on the folder `in`, after a finisher that ends the run once that has been read."""
    given = {"spoolDir": "in", "poolingTimeoutSecs": 0, **settings}
    finisher = {
        "stageRecordPreconditions": ["${record:eventType() == 'no-more-data'}"],
        "stageOnRecordError": "DISCARD",
    }
    return [
        stage("Finisher", finisher, inputs=["events"]),
        stage("Directory", {"conf." + name: value for name, value in given.items()}, inputs=[], events=["events"]),
    ]


def pipeline(*stages: Json, errors: Json | None = None, parameters: Json | None = None, **settings: Any) -> None:
    previous: list[str] = []
    for number, item in enumerate(stages):
        item.setdefault("inputLanes", previous)
        previous = item.setdefault("outputLanes", [] if item["instanceName"] in DESTINATIONS else [f"lane{number}"])
    settings["constants"] = [{"key": key, "value": value} for key, value in (parameters or {}).items()]
    config = {"configuration": configuration(settings), "stages": stages, "errorStage": errors or stage("Discard")}
    Path(name + ".json").write_text(json.dumps({"pipelineConfig": config}, indent=1))


for name in sys.argv[1:]:
    exec(Path(name + ".py").read_text())
