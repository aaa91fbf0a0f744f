#include "frontend/lowering/file_selections.h"

namespace ktrc::frontend {

Attr readFileSelections(const Setting &file) {
  // The table is saved column by column: the nth of each tag belongs to the nth name.
  std::vector<Attr> rows(file.all("name").size(), Attr::dict({}));
  auto readColumn = [&](std::string_view tag, std::string_view key, bool isFlag) {
    std::vector<Setting> cells = file.all(tag);
    for (size_t i = 0; i < cells.size(); ++i) {
      Attr value = isFlag ? Attr(cells[i].flag()) : Attr(cells[i].text());
      if (i < rows.size())
        rows[i].set(key, value);
    }
  };
  readColumn("name", "name", false);
  readColumn("filemask", "wildcard", false);
  readColumn("exclude_filemask", "exclude", false);
  readColumn("file_required", "required", true);
  readColumn("include_subfolders", "subfolders", true);
  return Attr::list(std::move(rows));
}

} // namespace ktrc::frontend
