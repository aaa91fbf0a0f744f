#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

KTRC_DEFINE_TABLE(allJobEntryKinds, ktrc_job_entries, JobEntryKind)

Entry &Entry::call(std::string_view kind) {
  lowered.kind = kind;
  return *this;
}

Entry &Entry::set(std::string_view key, Attr value) {
  lowered.settings.set(key, std::move(value));
  return *this;
}

Entry &Entry::text(std::string_view key, std::string_view tag) {
  std::string text = element[tag].text();
  return text.empty() ? *this : set(key, std::move(text));
}

Entry &Entry::flag(std::string_view key, std::string_view tag, bool ifEmpty) {
  return element[tag].flag(ifEmpty) ? set(key, true) : *this;
}

Entry &Entry::choice(std::string_view key, std::string_view tag,
                     std::initializer_list<std::string_view> options) {
  return set(key, options.begin()[element[tag].choice(options)]);
}

Entry &Entry::fields(std::string_view key,
                     std::initializer_list<std::pair<std::string_view, std::string_view>> columns) {
  Attr lines = Attr::list();
  for (const Setting &field : element["fields"].all("field")) {
    Attr line = Attr::dict({});
    for (auto [column, tag] : columns)
      line.set(column, field[tag].text());
    lines.add(std::move(line));
  }
  return set(key, std::move(lines));
}

} // namespace ktrc::frontend
