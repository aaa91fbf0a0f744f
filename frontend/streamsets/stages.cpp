#include "frontend/streamsets/stages.h"

#include "runtime/regex/regex.h"

#include <algorithm>

namespace ktrc::frontend::streamsets {

static void readNothing(StageInput &) {}

static void readExpressions(StageInput &stage) {
  stage.config.takeEach("expressionProcessorConfigs", [](Config &entry) {
    entry.takePath("fieldToSet");
    entry.takeExpression("expression");
  });
  stage.config.takeEach("headerAttributeConfigs", [](Config &entry) {
    entry.take("attributeToSet");
    entry.takeExpression("headerAttributeExpression");
  });
  stage.config.takeEach("fieldAttributeConfigs", [](Config &entry) {
    entry.takePath("fieldToSet");
    entry.take("attributeToSet");
    entry.takeExpression("fieldAttributeExpression");
  });
}

static void readSelector(StageInput &stage) {
  std::vector<std::string> lanes;
  stage.config.takeEach("lanePredicates", [&](Config &entry) {
    lanes.push_back(entry["outputLane"].text);
    entry.takeExpression("predicate");
  });
  std::span<const Attr> entries = stage.config.settings["lanePredicates"].items();
  if (entries.empty() || entries.back()["predicate"].text() != "default" ||
      !std::ranges::is_permutation(lanes, stage.outputLanes))
    return stage.config.error("lanePredicates", "bad-setting",
                              "needs one predicate for each output lane, and `default` as the last");
  for (const Attr &entry : entries.first(entries.size() - 1))
    if (const std::string &text = entry["predicate"].text(); !text.starts_with("${") || !text.ends_with('}'))
      stage.config.error("lanePredicates", "bad-setting",
                         "has the predicate `" + text + "`, which is not of the form ${...}");
  stage.outputLanes = lanes;
}

static void readRemover(StageInput &stage) {
  stage.config.takePaths("fields");
  stage.config.take("constant");
  stage.config.choose("filterOperation",
                      "REMOVE KEEP REMOVE_NULL REMOVE_EMPTY REMOVE_NULL_EMPTY REMOVE_CONSTANT");
}

static void readRenamer(StageInput &stage) {
  stage.config.takeEach("renameMapping", [](Config &entry) {
    entry.check("fromFieldExpression", [&] { Regex(entry.take("fromFieldExpression")); });
    entry.take("toFieldExpression");
  });
  stage.config.prefix = "errorHandler.";
  stage.config.choose("nonExistingFromFieldHandling", "TO_ERROR CONTINUE");
  stage.config.choose("multipleFromFieldsMatching", "TO_ERROR CONTINUE");
  stage.config.choose("existingToFieldHandling", "TO_ERROR CONTINUE REPLACE APPEND_NUMBERS");
}

static void readConverter(StageInput &stage) {
  constexpr std::string_view types =
      "INTEGER BOOLEAN CHAR BYTE SHORT LONG FLOAT DOUBLE DECIMAL DATE DATETIME TIME STRING BYTE_ARRAY";
  bool isByField = stage.config.choose("convertBy", "BY_FIELD BY_TYPE") == "BY_FIELD";
  stage.config.takeEach(
      isByField ? "fieldTypeConverterConfigs" : "wholeTypeConverterConfigs", [&](Config &entry) {
        if (isByField)
          entry.takePaths("fields");
        else
          entry.choose("sourceType", types);
        entry.choose("targetType", types);
        entry.take("treatInputFieldAsDate", "false");
        entry.take("dataLocale", "en,US");
        entry.takeInteger("scale", "-1");
        entry.choose("decimalScaleRoundingStrategy",
                     "ROUND_UNNECESSARY ROUND_UP ROUND_DOWN ROUND_CEILING ROUND_FLOOR ROUND_HALF_UP "
                     "ROUND_HALF_DOWN ROUND_HALF_EVEN");
        static constexpr std::pair<std::string_view, std::string_view> masks[] = {
            {"YYYY_MM_DD", "yyyy-MM-dd"},
            {"DD_MM_YYYY", "dd-MMM-yyyy"},
            {"YYYY_MM_DD_HH_MM_SS", "yyyy-MM-dd HH:mm:ss"},
            {"YYYY_MM_DD_HH_MM_SS_SSS", "yyyy-MM-dd HH:mm:ss.SSS"},
            {"YYYY_MM_DD_HH_MM_SS_SSS_Z", "yyyy-MM-dd HH:mm:ss.SSS Z"},
            {"YYYY_MM_DD_T_HH_MM_Z", "yyyy-MM-dd'T'HH:mm'Z'"},
            {"YYYY_MM_DD_T_HH_MM_SS_SSS_Z", "yyyy-MM-dd'T'HH:mm:ss.SSS'Z'"}};
        std::string names;
        for (auto [name, mask] : masks)
          names.append(name).append(" ");
        auto found = std::ranges::find(masks, entry.choose("dateFormat", names + "OTHER"),
                                       [](auto known) { return known.first; });
        entry.take("otherDateFormat");
        entry.settings.set("mask", found == std::end(masks) ? entry.settings["otherDateFormat"]
                                                            : Attr(found->second));
        entry.take("encoding", "UTF-8");
        // No field can be a ZONED_DATETIME.
        entry.ignore("zonedDateTimeFormat otherZonedDateTimeFormat");
      });
  stage.config.ignore("fieldTypeConverterConfigs wholeTypeConverterConfigs");
}

static void readHasher(StageInput &stage) {
  constexpr std::string_view hashes = "MD5 SHA1 SHA256 SHA512 MURMUR3_128";
  Config &config = stage.config;
  auto readTarget = [&](Config &entry) {
    entry.choose("hashType", hashes);
    entry.takePath("targetField");
    entry.take("headerAttribute");
  };
  auto readSeparator = [&] {
    config.take("useSeparator", "false");
    config.take("separatorCharacter", std::string_view("\0", 1));
  };
  config.choose("onStagePreConditionFailure", "TO_ERROR CONTINUE");
  config.prefix = "hasherConfig.recordHasherConfig.";
  if (config.choose("hashEntireRecord", "false true") == "true") {
    readTarget(config);
    readSeparator();
    config.settings.set("record", config.settings);
  } else {
    config.ignore("*");
  }
  config.prefix = "hasherConfig.";
  readSeparator();
  config.takeEach("inPlaceFieldHasherConfigs", [&](Config &entry) {
    entry.takePaths("sourceFieldsToHash");
    entry.choose("hashType", hashes);
  });
  config.takeEach("targetFieldHasherConfigs", [&](Config &entry) {
    entry.takePaths("sourceFieldsToHash");
    readTarget(entry);
  });
}

static void readToError(StageInput &stage) {
  stage.config.take("stopPipelineOnError", "false");
  stage.config.takeExpression("errorMessage");
}

static void readFinisher(StageInput &stage) {
  stage.config.take("config.resetOffset", "false");
  stage.config.take("config.reactToEvents", "false");
  stage.config.take("config.eventType", "no-more-data");
}

static constexpr StageKind kinds[] = {
    {"devtest_rawdata_RawDataDSource", Role::Origin, "sdc.raw_data", readRawData},
    {"origin_spooldir_SpoolDirDSource", Role::Origin, "sdc.directory", readDirectory},
    {"processor_javascript_JavaScriptDProcessor", Role::Processor, "sdc.javascript", readJavaScript},
    {"processor_expression_ExpressionDProcessor", Role::Processor, "sdc.evaluate", readExpressions},
    {"processor_selector_SelectorDProcessor", Role::Processor, "sdc.select", readSelector},
    {"processor_fieldfilter_FieldFilterDProcessor", Role::Processor, "sdc.remove", readRemover},
    {"processor_fieldrenamer_FieldRenamerDProcessor", Role::Processor, "sdc.rename", readRenamer},
    {"processor_fieldtypeconverter_FieldTypeConverterDProcessor", Role::Processor, "sdc.convert",
     readConverter},
    {"processor_fieldhasher_FieldHasherDProcessor", Role::Processor, "sdc.hash", readHasher},
    {"destination_localfilesystem_LocalFileSystemDTarget", Role::Destination, "sdc.local_fs", readLocalFs},
    {"destination_devnull_NullDTarget", Role::Destination, "sdc.trash", readNothing},
    {"destination_toerror_ToErrorDTarget", Role::Destination, "sdc.to_error", readToError},
    {"executor_finishpipeline_PipelineFinisherDExecutor", Role::Destination, "sdc.finish", readFinisher},
    {"destination_devnull_ToErrorNullDTarget", Role::ErrorStage, "sdc.trash", readNothing},
    {"destination_recordstolocalfilesystem_ToErrorLocalFSDTarget", Role::ErrorStage, "sdc.local_fs",
     readErrorFiles},
};

const StageKind *findStageKind(std::string_view stageName) {
  auto found = std::ranges::find_if(kinds, [&](const StageKind &kind) {
    return stageName == "com_streamsets_pipeline_stage_" + std::string(kind.id);
  });
  return found == std::end(kinds) ? nullptr : found;
}

} // namespace ktrc::frontend::streamsets
