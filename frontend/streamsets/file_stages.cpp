// The settings of the stages that read or write a data format.
#include "frontend/streamsets/stages.h"
#include "runtime/encoding/encoding.h"

namespace ktrc::frontend::streamsets {

/// An export holds the settings of every format, whichever is chosen.
constexpr std::string_view formatSettings =
    "json* text* csv* multiCharacter* xml* xPath* log* avro* proto* schema* subject* binary* datagram* "
    "netflow* excel* "
    "wholeFile* parquet* useCustomDelimiter customDelimiter includeCustomDelimiterInTheText parseNull "
    "nullConstant "
    "preserveRootElement includeFieldXpathAttributes outputFieldAttributes retainOriginalLine "
    "customLogFormat regex "
    "fieldPathsToGroupName grokPattern* onParseError maxStackTraceLines enableLog4jCustomLogFormat "
    "messageType isDelimited "
    "typesDbPath convertTime excludeInterval authFilePath maxTemplateCacheSize* templateCacheTimeoutMs* "
    "rateLimit "
    "verifyChecksum filePatternInArchive basicAuth* registerSchema includeSchema* fileNameEL "
    "checksumAlgorithm "
    "includeChecksumInTheEvents skipAvroUnionIndexes";

static void readCharset(StageInput &stage) {
  stage.config.check("charset", [&] {
    Attr links = stage.project.module.settings["links"];
    if (std::string_view table = Encoding::named(stage.config.take("charset", "UTF-8")).tableSymbol();
        !table.empty())
      stage.project.module.settings.set("links", links.add(table));
  });
}

/// Gives whether it is the custom one.
static bool readDialect(Config &config) {
  config.choose("csvHeader", "NO_HEADER WITH_HEADER IGNORE_HEADER");
  if (config.choose("csvFileFormat", "CSV RFC4180 EXCEL TDF CUSTOM") != "CUSTOM")
    return false;
  config.take("csvCustomDelimiter", "|");
  config.take("csvCustomQuote", "\"");
  config.take("csvCustomEscape", "\\");
  return true;
}

static void readParser(StageInput &stage) {
  Config &config = stage.config;
  std::string format = config.choose("dataFormat", "JSON DELIMITED TEXT");
  config.prefix += "dataFormatConfig.";
  readCharset(stage);
  config.choose("compression", "NONE");
  if (format == "JSON") {
    config.choose("jsonContent", "MULTIPLE_OBJECTS ARRAY_OBJECTS");
    config.takeInteger("jsonMaxObjectLen", "4096");
  } else if (format == "TEXT") {
    config.takeInteger("textMaxLineLen", "1024");
    config.choose("useCustomDelimiter", "false");
  } else {
    if (readDialect(config)) {
      config.choose("csvEnableComments", "false");
      config.take("csvIgnoreEmptyLines", "true");
    }
    config.choose("csvRecordType", "LIST_MAP");
    config.choose("csvParser", "LEGACY_PARSER");
    config.takeInteger("csvMaxObjectLen", "1024");
    config.takeInteger("csvSkipStartLines", "0");
    config.take("csvAllowExtraColumns", "false");
    config.take("csvExtraColumnPrefix", "_extra_");
    config.take("parseNull", "false");
    config.take("nullConstant", "\\\\N");
  }
  config.ignore(formatSettings);
}

void readRawData(StageInput &stage) {
  stage.config.take("rawData");
  stage.config.take("stopAfterFirstBatch", "false");
  stage.config.ignore("displayFormats");
  readParser(stage);
  // The data is text already.
  stage.config.settings.set("charset", "UTF-8");
}

void readDirectory(StageInput &stage) {
  Config &config = stage.config;
  config.prefix = "conf.";
  config.take("spoolDir");
  config.take("filePattern", "*");
  config.choose("pathMatcherMode", "GLOB REGEX");
  config.choose("useLastModified", "LEXICOGRAPHICAL TIMESTAMP");
  config.take("processSubdirectories", "false");
  config.take("allowLateDirectory", "false");
  config.take("initialFileToProcess");
  config.takeInteger("batchSize", "1000");
  config.takeInteger("poolingTimeoutSecs", "60");
  config.take("errorArchiveDir");
  if (config.choose("postProcessing", "NONE ARCHIVE DELETE") == "ARCHIVE") {
    config.take("archiveDir");
    config.choose("retentionTimeMins", "0");
  }
  // The last four size StreamSets' threads and buffers.
  config.ignore("archiveDir retentionTimeMins numberOfThreads overrunLimit maxSpoolFiles spoolingPeriod");
  readParser(stage);
}

void readLocalFs(StageInput &stage) {
  Config &config = stage.config;
  config.prefix = "configs.";
  config.takeExpression("dirPathTemplate", "/tmp/out/${YYYY()}-${MM()}-${DD()}-${hh()}");
  config.take("uniquePrefix", "sdc-${sdc:id()}");
  config.take("fileNameSuffix");
  config.take("skipOldTempFileRecovery", "false");
  config.take("timeZoneID", "UTC");
  config.takeInteger("maxRecordsPerFile", "0");
  config.takeInteger("maxFileSize", "0");
  config.takeInteger("idleTimeout", "${1 * HOURS}");
  config.settings.set("rotationIntervalSecs", "0");
  config.choose("fileType", "TEXT");
  config.choose("compression", "NONE");
  // With the clock as the time basis, no record is late.
  config.choose("timeDriver", "${time:now()}");
  config.ignore("lateRecords* rollHeaderName keyEl seqFileCompressionType otherCompression "
                "hdfsPermissionCheck permissionEL");

  std::string format = config.choose("dataFormat", "JSON DELIMITED TEXT");
  config.prefix += "dataGeneratorFormatConfig.";
  readCharset(stage);
  if (format == "JSON") {
    config.choose("jsonMode", "MULTIPLE_OBJECTS ARRAY_OBJECTS");
  } else if (format == "TEXT") {
    config.takePath("textFieldPath", "/text");
    config.take("textRecordSeparator", "\\n");
    config.choose("textFieldMissingAction", "ERROR IGNORE");
    config.choose("textEmptyLineIfNull", "false");
  } else {
    if (readDialect(config))
      config.choose("csvQuoteMode", "MINIMAL");
    config.take("csvReplaceNewLines", "true");
    config.take("csvReplaceNewLinesString", " ");
  }
  config.ignore(formatSettings);
}

void readErrorFiles(StageInput &stage) {
  Config &config = stage.config;
  config.take("directory");
  config.take("uniquePrefix", "sdc-${sdc:id()}");
  config.takeInteger("rotationIntervalSecs", "${1 * HOURS}");
  config.takeInteger("maxFileSizeMbs", "512");
  Attr given = config.settings;
  config.settings.set("dirPathTemplate", given["directory"])
      .set("maxFileSize", given["maxFileSizeMbs"])
      .set("fileNameSuffix", "json")
      .set("timeZoneID", "UTC")
      .set("maxRecordsPerFile", "0")
      .set("idleTimeout", "0");
}

} // namespace ktrc::frontend::streamsets
