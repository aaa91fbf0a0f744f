// The JavaScript Evaluator's settings. A library that a script loads by a literal path is embedded.
#include "frontend/sources.h"
#include "frontend/streamsets/stages.h"
#include "runtime/base/ascii.h"
#include "runtime/base/error.h"
#include "runtime/io/input_file.h"
#include "runtime/io/path.h"
#include "runtime/regex/regex.h"
#include "runtime/streamsets/script/libraries.h"

#include <algorithm>

namespace ktrc::frontend::streamsets {

using namespace ktrc::streamsets;

/// A call that this misses is still served, from the file, when the pipeline runs.
static std::vector<std::string> literalLoads(const std::string &source) {
  // Comments and strings are matched only to step over them.
  static const Regex token(
      R"re(//.*|/\*[\s\S]*?\*/|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|(?<![\w$.])load\s*\(\s*(["'])([^"'\\\n]+)\1\s*\))re");
  Arena arena;
  std::vector<std::string> locations;
  for (Match match = token.find(arena.copy(source)); match; match = token.findNext(match))
    if (std::optional<Str> location = match.group(2))
      locations.emplace_back(*location);
  return locations;
}

static void embed(StageInput &stage, const std::string &location, Attr &libraries) {
  if (std::ranges::any_of(libraries.items(),
                          [&](const Attr &known) { return known["location"].text() == location; }))
    return;
  std::string path = grantedPath(location, stage.grants), source = readScript(path);
  stage.project.sources->contents[path] = readFile(path);
  libraries.add(
      Attr::dict({{"location", location}, {"code", compileScript(source, std::string(baseName(path)))}}));
  for (const std::string &inner : literalLoads(source))
    try {
      embed(stage, inner, libraries);
    } catch (const Error &) {
      // A library may have a `load` of its own, or call this one only in another host. The run will tell.
    }
}

void readJavaScript(StageInput &stage) {
  Config &config = stage.config;
  config.choose("processingMode", "BATCH RECORD");
  config.choose("scriptRecordType", "NATIVE_OBJECTS");
  config.takeEach("userParams", [](Config &entry) {
    entry.take("key");
    entry.take("value");
  });
  Attr libraries = Attr::list(), grants = Attr::list();
  for (const char *key : {"initScript", "script", "destroyScript"}) {
    std::string source = config.take(key);
    config.check(key, [&] {
      compileScript(source, key);
      for (const std::string &location : literalLoads(source))
        embed(stage, location, libraries);
    });
  }
  if (trimAscii(config["script"].text).empty())
    config.error("script", "bad-setting", "has an empty script (SCRIPTING_02)");
  for (const std::string &grant : stage.grants)
    grants.add(grant);
  config.settings.set("libraries", libraries)
      .set("grants", grants)
      .set("hasShortNames", stage.json["stageVersion"].text == "1");
}

} // namespace ktrc::frontend::streamsets
