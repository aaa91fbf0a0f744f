// Sets variables from a properties file, and then from a list.
#include "runtime/io/path.h"
#include "runtime/io/properties.h"
#include "runtime/job/call.h"
#include "runtime/job/entry.h"

namespace ktrc {

static std::vector<Attr> readAssignments(const EntryRun &run) {
  std::vector<Attr> lines;
  if (std::string file = run.expanded("file"); !file.empty()) {
    std::vector<Property> properties = readProperties(localPath(file), "UTF-8");
    orderAsJava(properties);
    for (const Property &property : properties)
      lines.push_back(Attr::dict(
          {{"name", property.key}, {"value", property.value}, {"reach", run.settings["fileReach"]}}));
  }
  std::span<const Attr> listed = run.settings["lines"].items();
  lines.insert(lines.end(), listed.begin(), listed.end());
  return lines;
}

static bool setVariables(EntryRun &run) {
  auto textOf = [&](const Attr &text) {
    return run.flag("expand") ? run.variables.expand(text.text()) : text.text();
  };
  auto reachOf = [](const Attr &line) { return static_cast<Reach>(line["reach"].integer()); };
  std::vector<Attr> lines = readAssignments(run);

  // As in Kettle, each round of a loop starts afresh: from the parameter of that name, or else from empty
  // text.
  for (const Attr &line : lines)
    if (run.hasRunBefore && reachOf(line) == Reach::Current) {
      const std::string *parameter = findAssigned(run.job.parameters, textOf(line["name"]));
      run.job.setVariable(Reach::Current, textOf(line["name"]), parameter ? *parameter : "");
    }

  for (const Attr &line : lines) {
    run.variables = run.job.snapshot();
    std::string name = textOf(line["name"]), value = textOf(line["value"]);
    if (!run.job.setVariable(reachOf(line), name,
                             line["value"].isSet() ? std::optional<Str>(value) : std::nullopt))
      fail("cannot set the variable {} in the parent job: there is none", name);
  }
  return true;
}
KTRC_ENTRY(variables_set, setVariables);

} // namespace ktrc
