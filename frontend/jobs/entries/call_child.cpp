// Transformation and Job, which differ only in a few tags.
#include "frontend/children.h"
#include "frontend/jobs/entry.h"
#include "runtime/base/ascii.h"

#include <fmt/core.h>

namespace ktrc::frontend {

static void requireLocalRun(const Entry &entry) {
  std::string configuration = entry["run_configuration"].text();
  bool isRemote = !entry["slave_server_name"].text().empty(), isClustered = entry["cluster"].flag();
  if (configuration.empty() && (isRemote || isClustered))
    entry[isRemote ? "slave_server_name" : "cluster"].unsupported("a remote server");
  if (!configuration.empty() && configuration != "Pentaho local")
    entry["run_configuration"].warning(
        "run-configuration",
        fmt::format("names the run configuration `{}`, but runs in this process", configuration));
  // These bear on remote runs alone.
  entry.element.ignore({"wait_until_finished", "follow_abort_remote", "logging_remote_work",
                        "suppress_result_data", "expand_remote_job", "pass_export"});
}

static void lowerCall(Entry &entry, std::string_view nameTag, bool isJob) {
  entry.call("child.call").invocation();
  requireLocalRun(entry);

  Attr parameters = Attr::list();
  for (const Setting &parameter : entry["parameters"].all("parameter")) {
    Attr line = Attr::dict({{"name", parameter["name"].text()},
                            {"field", trimAscii(parameter["stream_name"].text())},
                            {"value", parameter["value"].text()}});
    if (!line["name"].text().empty())
      parameters.add(line);
    learnValue(entry.project, parameter["name"], parameter["value"]);
  }
  entry.set("parameters", parameters).set("passAll", entry["parameters"]["pass_all_parameters"].flag(true));

  if (std::optional<ChildName> child = readChildName(entry.element, nameTag, "directory", isJob))
    entry.set("child", referToChild(entry.project, *child));
}

static void lowerTransformation(Entry &entry) {
  lowerCall(entry, "transname", false);
  entry.flag("clearRows", "clear_rows").flag("clearFiles", "clear_files");
  // Fields reach the parameters that name them, whatever this says.
  entry["params_from_previous"].ignore();
}
KTRC_JOB_ENTRY(TRANS, lowerTransformation);

static void lowerJobCall(Entry &entry) {
  lowerCall(entry, "jobname", true);
  entry.flag("parametersFromCaller", "params_from_previous");
}
KTRC_JOB_ENTRY(JOB, lowerJobCall);

} // namespace ktrc::frontend
