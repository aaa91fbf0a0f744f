#include "frontend/steps/text/text_file_layout.h"

#include "frontend/steps/text/field_formats.h"
#include "runtime/base/ascii.h"

#include <algorithm>

namespace ktrc::frontend {

/// Spoon saves a filter as `Base64: ...`, so that its blanks survive.
static std::string readFilterText(const Setting &setting) {
  constexpr std::string_view prefix = "Base64: ";
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string saved = setting.text(), text;
  if (!saved.starts_with(prefix))
    return saved;
  size_t bits = 0, count = 0;
  for (char digit : saved.substr(prefix.size())) {
    if (digits.find(digit) == digits.npos)
      continue;
    bits = bits << 6 | digits.find(digit);
    if ((count += 6) >= 8)
      text += static_cast<char>(bits >> (count -= 8));
  }
  return text;
}

static Attr readFilters(Step &step) {
  std::vector<Setting> saved = step["filters"].all("filter");
  // The oldest files have one filter, directly in the step.
  if (!step["filter"].text().empty())
    saved = {step.settings()};
  Attr filters = Attr::list();
  for (const Setting &filter : saved)
    filters.add(Attr::dict({{"text", readFilterText(filter["filter_string"])},
                            {"position", filter["filter_position"].integer(-1)},
                            {"stop", filter["filter_is_last_line"].flag()},
                            {"positive", filter["filter_is_positive"].flag()}}));
  return filters;
}

/// A count that applies only when its box is ticked.
static int64_t readCount(Step &step, std::string_view flag, std::string_view count) {
  int64_t value = std::max<int64_t>(0, step[count].integer(1));
  return step[flag].flag() ? value : 0;
}

static void readPositions(Step &step, const RecordFields &record, Attr &settings) {
  Attr positions = Attr::list(), lengths = Attr::list();
  for (const RecordFields::Declared &field : record.fields) {
    int64_t position = field.setting["position"].integer(-1);
    if (position < 0 || field.meta.length < 0)
      field.setting["position"].error("bad-setting", "gives the fixed field `" + field.meta.name +
                                                         "` no position or no length");
    positions.add(position);
    lengths.add(field.meta.length);
  }
  bool countsBytes = step["length"].choice({"Characters", "Bytes"}) == 1 && !step["encoding"].text().empty();
  settings.set("positions", positions).set("lengths", lengths).set("count_bytes", countsBytes);
}

Attr readTextFileLayout(Step &step, RecordFields &record) {
  std::string format = asciiLower(step["format"].text());
  Attr settings =
      Attr::dict({{"line_ends", format == "dos"    ? "dos"
                                : format == "unix" ? "any"
                                                   : "mixed"},
                  {"skip_empty", step["noempty"].flag(true)},
                  {"header", readCount(step, "header", "nr_headerlines")},
                  {"compression", readCompression(step["file"]["compression"], step["file"]["zipped"])}});
  if (step["file"]["type"].choice({"CSV", "Fixed"}) == 1) {
    readPositions(step, record, settings);
  } else {
    settings.set("separator", step["separator"].text()).set("escape", step["escapechar"].text());
    record.enclosure = step["enclosure"].text();
  }
  // Each of these serves only the other type of file. Kettle never reads `enclosure_breaks`.
  step.settings().ignore({"separator", "enclosure", "escapechar", "length", "enclosure_breaks"});
  for (const RecordFields::Declared &field : record.fields)
    field.setting["position"].ignore();

  Attr layout = Attr::dict({{"footer", readCount(step, "footer", "nr_footerlines")},
                            {"wraps", readCount(step, "line_wrapped", "nr_wraps")},
                            {"page", readCount(step, "layout_paged", "nr_lines_per_page")},
                            {"document_header", readCount(step, "layout_paged", "nr_lines_doc_header")},
                            {"limit", std::max<int64_t>(0, step["limit"].integer(0))},
                            {"filters", readFilters(step)}});
  // Without any of these, no line depends on the ones before it, and chunks are split in parallel.
  if (std::ranges::any_of(layout.items(),
                          [](const Attr &item) { return item.flag() || !item.items().empty(); }))
    settings.set("layout", layout);
  return settings;
}

} // namespace ktrc::frontend
