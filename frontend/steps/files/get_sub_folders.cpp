// Get subfolder names, at any depth.
#include "frontend/lowering/file_selections.h"
#include "frontend/steps/files/file_rows.h"
#include "frontend/steps/rows/row_state.h"
#include "runtime/io/file_list.h"

namespace ktrc::frontend {

static void lowerGetSubFolders(Step &step) {
  auto types = static_cast<int64_t>(FileTypes::Folders);
  step.settings().ignore({"foldername_field", "rownum_field"});
  auto search = [&](StageBuilder &b) {
    return b.call("files.search",
                  {b.integer(types), b.boolean(true), expandedField(b, step["foldername_field"]),
                   b.null(Type::String), b.null(Type::String)});
  };
  Attr listed = readFileSelections(step["file"]), roots = Attr::list();
  for (Attr root : listed.items())
    roots.add(root.set("subfolders", true));
  Rows folders = step["foldername_dynamic"].flag()
                     ? searchedFiles(step, search)
                     : listedFiles(step, Attr::dict({{"files", roots}, {"types", types}, {"late", true}}));

  step.output(step.map(folders, [&](StageBuilder &b) {
    FileDescriber folder(b);
    // A name that is a file's lists that file.
    b.when(b.call("value.is_null", {b.call("file.size", {folder.path})}), [&] {
      ir::Ref number = RowCount(b).next();
      upToLimit(b, number, readListingLimit(step["limit"]), [&] {
        folder.add("folderName", folder.path, 500);
        folder.add("short_folderName", "file.base_name", 500);
        folder.add("path", "file.folder", 500);
        folder.add("ishidden", "file.is_hidden");
        folder.add("isreadable", "file.is_readable");
        folder.add("iswriteable", "file.is_writable");
        folder.add("lastmodifiedtime", "file.modified");
        folder.add("uri", "file.uri");
        folder.add("rooturi", b.string("file:///"));
        folder.add("childrens", "file.child_count", 10);
        if (step["rownum"].flag())
          folder.add(step["rownum_field"].text(), number, 10);
        b.emitRow();
      });
    });
  }));
}
KTRC_STEP(GetSubFolders, lowerGetSubFolders);

} // namespace ktrc::frontend
