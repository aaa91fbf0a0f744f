#include "frontend/steps/formats/shared_steps.h"

#include "frontend/steps/text/field_formats.h"

namespace ktrc::frontend {

Rows withResultsLast(Step &step, const Rows &rows, size_t resultCount) {
  return step.map(rows, [&](StageBuilder &b) {
    b.row.fields.erase(b.row.fields.begin(), b.row.fields.begin() + static_cast<ptrdiff_t>(resultCount));
    for (const Field &result : std::span(b.input.fields).first(resultCount))
      b.row.add(result.meta, result.value);
  });
}

Attr readRecordFiles(Step &step) {
  Setting file = step["file"];
  // Outside a server, the servlet's output is the standard output.
  bool isStandardOutput = file["servlet_output"].flag();
  if (file["name"].text().empty() && !isStandardOutput)
    file["name"].error("missing-setting", "names no file");
  // Without partitions, Kettle's partition number is Java's null.
  std::string suffix = (file["split"].flag() ? "_" + std::to_string(step.copy()) : "") +
                       (file["haspartno"].flag() ? "_null" : "");
  return Attr::dict({{"name", file["name"].text()},
                     {"time_mask", readTimeMask(file)},
                     {"name_suffix", suffix},
                     {"extension", file["extention"].text()},
                     {"standard_output", isStandardOutput}});
}

} // namespace ktrc::frontend
