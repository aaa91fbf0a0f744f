// Fixed file input: records of so many bytes, with or without line ends between them.
#include "frontend/steps/text/record_fields.h"

namespace ktrc::frontend {

static void lowerFixedInput(Step &step) {
  RecordFields record(step);
  if (step["lazy_conversion"].flag())
    record.makeLazy();
  Attr widths = Attr::list();
  int64_t total = 0;
  for (const RecordFields::Declared &field : record.fields) {
    int64_t width = field.setting["width"].integer(-1);
    if (width < 0)
      field.setting["width"].error("bad-setting", "gives field `" + field.meta.name + "` no width");
    widths.add(width);
    total += width;
  }
  if (total == 0 && !record.fields.empty())
    step["fields"].error("bad-setting", "has only fields of no width");
  bool hasLineEnds = step["line_feed"].flag();
  Attr settings = Attr::dict({{"file", step["filename"].text()},
                              {"required", true},
                              {"widths", widths},
                              {"line_ends", hasLineEnds ? "any" : "none"},
                              {"skip_empty", hasLineEnds},
                              {"header", step["header"].flag() ? 1 : 0},
                              {"parallel", step["parallel"].flag()},
                              {"add_to_result", step["add_to_result_filenames"].flag()}});
  // Kettle needs the line's width and end only to guess where each copy should start.
  step.settings().ignore({"buffer_size", "line_width", "file_type"});
  step.output(
      step.map(record.addReader(settings, {}, {})[0], [&](StageBuilder &b) { b.row = record.read(b).row; }));
}
KTRC_STEP(FixedInput, lowerFixedInput);

} // namespace ktrc::frontend
