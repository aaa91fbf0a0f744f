// Set variables.
#include "frontend/child_search.h"
#include "frontend/jobs/entry.h"
#include "runtime/engine/scope.h"

namespace ktrc::frontend {

static void lowerSetVariables(Entry &entry) {
  auto readReach = [](const Setting &setting) {
    constexpr Reach reaches[] = {Reach::Process, Reach::Current, Reach::ParentJob, Reach::RootJob};
    return static_cast<int>(reaches[setting.choice({"JVM", "CURRENT_JOB", "PARENT_JOB", "ROOT_JOB"})]);
  };
  if (entry.project.search)
    entry.project.search->learnFile(entry["filename"]);
  Attr lines = Attr::list();
  for (const Setting &field : entry["fields"].all("field")) {
    Attr line =
        Attr::dict({{"name", field["variable_name"].text()}, {"reach", readReach(field["variable_type"])}});
    // With no value, the variable is unset.
    std::string value = field["variable_value"].text();
    lines.add(value.empty() ? line : line.set("value", value));
    learnValue(entry.project, field["variable_name"], field["variable_value"]);
  }
  entry.call("variables.set")
      .set("lines", lines)
      .flag("expand", "replacevars")
      .text("file", "filename")
      .set("fileReach", readReach(entry["file_variable_type"]));
}
KTRC_JOB_ENTRY(SET_VARIABLES, lowerSetVariables);

} // namespace ktrc::frontend
