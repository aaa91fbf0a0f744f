// Zip file.
#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

static void lowerZipFile(Entry &entry) {
  constexpr int levels[] = {-1, 0, -1, 9, 1};
  constexpr std::string_view rules[] = {"replace", "unique", "append", "keep", "fail"};
  auto code = [&](std::string_view tag) { return entry[tag].choice({"-1", "0", "1", "2", "3"}); };
  Attr line = Attr::dict({{"source", entry["sourcedirectory"].text()},
                          {"wildcard", entry["wildcard"].text()},
                          {"exclude", entry["wildcardexclude"].text()},
                          {"archive", entry["zipfilename"].text()}});
  entry.call("zip.pack")
      .archiveOptions("afterzip", "createMoveToDirectory")
      .set("lines", Attr::list({line}))
      .set("level", levels[code("compressionrate")])
      .set("ifExists", rules[code("ifzipfileexists")])
      .flag("createFolder", "createparentfolder")
      .flag("subfolders", "include_subfolders");
  // Spoon's choices, such as "2 : work/file.txt", begin with their number.
  std::string depth = entry["stored_source_path_depth"].text();
  entry.set("depth", depth.substr(0, depth.find(':')));
}
KTRC_JOB_ENTRY(ZIP_FILE, lowerZipFile);

} // namespace ktrc::frontend
