// Sets variables from a properties file, and then from a list.
#include "runtime/io/path.h"
#include "runtime/io/properties.h"
#include "runtime/job/entry.h"

namespace ktrc {

static bool setVariables(EntryRun &run) {
  auto assign = [&](std::string name, std::optional<std::string> value, const Attr &reach) {
    if (run.flag("expand")) {
      name = run.variables.expand(name);
      value = value ? run.variables.expand(*value) : value;
    }
    if (!run.job.setVariable(static_cast<Reach>(reach.integer()), name, value))
      fail("cannot set the variable {} in the parent job: there is none", name);
    run.log(LogLevel::Detailed, fmt::format("Set variable {}", name));
    run.variables = run.job.snapshot();
  };
  if (std::string file = run.expanded("file"); !file.empty())
    for (const auto &[name, value, section] : readProperties(localPath(file), "UTF-8"))
      assign(name, value, run.settings["fileReach"]);
  for (const Attr &line : run.settings["lines"].items()) {
    const std::string &value = line["value"].text();
    assign(line["name"].text(), value.empty() ? std::nullopt : std::optional(value), line["reach"]);
  }
  return true;
}
KTRC_ENTRY(variables_set, setVariables);

} // namespace ktrc
