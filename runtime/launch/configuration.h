// Fills in `environment` from kettle.properties, the operating system's environment and the command line.
#pragma once

#include "runtime/launch/command_line.h"

namespace ktrc {

/// Reads what Kettle's scripts and the JVM would: properties, locale, zone and encoding. Throws if a file of
/// settings is there but cannot be read.
void readKettleSettings();

/// The file of that name in the working folder if there is one, else in `.kettle`.
std::string kettleFile(const std::string &name);

/// Takes the value of --map-path.
void addPathMapping(const std::string &mapping);
std::string executablePath();
/// Where `--record-schemas` wants the columns of queries noted, if anywhere.
extern std::string schemaRecordPath;

/// Applies ktrc's own options, and throws for a bad value. A relative `projectFolder` starts at the
/// executable's folder.
void applyOptions(const CommandLine &commandLine, const std::string &projectFolder);

} // namespace ktrc
