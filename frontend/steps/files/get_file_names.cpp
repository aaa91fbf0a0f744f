// Get file names.
#include "frontend/steps/files/file_rows.h"
#include "frontend/steps/rows/row_state.h"

namespace ktrc::frontend {

static void lowerGetFileNames(Step &step) {
  // In the order of FileTypes.
  auto types = static_cast<int64_t>(
      step["filter"]["filterfiletype"].choice({"only_files", "only_folders", "all_files"}));
  bool mayBeEmpty = step["doNotFailIfNoFile"].flag(), subfolders = step["dynamic_include_subfolders"].flag();
  step.settings().ignore({"filename_Field", "wildcard_Field", "exclude_wildcard_Field", "rownum_field"});
  auto search = [&](StageBuilder &b) {
    auto pattern = [&](std::string_view tag) {
      return step[tag].text().empty() ? b.null(Type::String) : expandedField(b, step[tag]);
    };
    return b.call("files.search",
                  {b.integer(types), b.boolean(subfolders), expandedField(b, step["filename_Field"]),
                   pattern("wildcard_Field"), pattern("exclude_wildcard_Field")});
  };
  Rows files = step["filefield"].flag()
                   ? searchedFiles(step, search)
                   : listedFiles(step, Attr::dict({{"types", types}, {"mayBeEmpty", mayBeEmpty}}));

  step.output(step.map(files, [&](StageBuilder &b) {
    ir::Ref number = RowCount(b).next();
    upToLimit(b, number, readListingLimit(step["limit"]), [&] {
      FileDescriber file(b);
      if (step["isaddresult"].flag())
        file.addToResult();
      file.add("filename", file.path, 500);
      file.add("short_filename", "file.base_name", 500);
      file.add("path", "file.folder", 500);
      file.add("type", "file.kind", 500);
      file.add("exists", "file.exists");
      file.add("ishidden", "file.is_hidden");
      file.add("isreadable", "file.is_readable");
      file.add("iswriteable", "file.is_writable");
      file.add("lastmodifiedtime", "file.modified");
      file.add("size", "file.size");
      file.add("extension", "file.extension");
      file.add("uri", "file.uri");
      file.add("rooturi", b.string("file:///"));
      if (step["rownum"].flag())
        file.add(step["rownum_field"].text(), number, 10);
      b.emitRow();
    });
  }));
}
KTRC_STEP(GetFileNames, lowerGetFileNames);

} // namespace ktrc::frontend
