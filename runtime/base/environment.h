// What is fixed for the whole process. The launcher fills it in before anything runs.
#pragma once

#include "runtime/base/variables.h"

#include <atomic>
#include <vector>

namespace ktrc {

struct PathMapping {
  std::string prefix;
  std::string folder;
};

struct Environment {
  /// Java's system properties: kettle.properties, then -D options. Switches of process scope are read here.
  Variables properties;
  /// Java's default locale as Kettle sets it, such as "pt_BR".
  std::string locale = "en_US";
  /// The operating system's locale, which gives the default decimal and grouping symbols.
  std::string systemLocale = "en_US";
  /// A Java zone id. Empty means the system's zone.
  std::string timeZone;
  std::string defaultEncoding = "UTF-8";
  std::vector<PathMapping> pathMappings;
  /// The folder of the job or transformation that was compiled. Absolute, with no final slash.
  std::string projectFolder;
  /// The `.kettle` folder, which need not exist.
  std::string kettleFolder;
  /// KETTLE_EMPTY_STRING_DIFFERS_FROM_NULL
  bool emptyDiffersFromNull = false;

  bool tolerateInvalidText = false;
  bool tolerateMisplacedGrouping = false;
  bool tolerateUnsortedInput = false;
  bool tolerateWrongSeparator = false;
  bool tolerateTitleLine = false;

  unsigned threads = 1;
  /// How many rows a source puts in a batch at most, and how many bytes a reader takes at once.
  size_t batchRows = 4096;
  size_t chunkBytes = size_t{256} << 10;
  /// The bytes of rows that an operator may hold before it spills to disk.
  size_t memoryLimit = size_t{1} << 30;
};

extern Environment environment;

/// Set by SIGTERM and SIGINT. Whatever runs or waits for long polls it.
extern std::atomic<bool> stopRequested;

} // namespace ktrc
