// The entries that save an HTTP reply to a file, and that check whether a URL answers.
#include "runtime/base/error.h"
#include "runtime/engine/row_block.h"
#include "runtime/io/file_pieces.h"
#include "runtime/io/output_file.h"
#include "runtime/io/path.h"
#include "runtime/io/scratch_folder.h"
#include "runtime/job/entry.h"
#include "runtime/network/http_client.h"
#include "runtime/time/local_time.h"

namespace ktrc {
namespace {

void save(HttpClient &client, const HttpRequest &request, const std::string &path) {
  OutputFile file(path);
  client.exchange(request, [&](std::string_view piece) { file.write(piece); });
  if (client.status() != 200)
    fail("{} answers with status {}", client.server(), client.status());
  file.publish();
}

/// `lookUp` gives the URL, and the files to upload and to write.
void download(EntryRun &run, HttpClient &client, FunctionRef<std::string(std::string_view key)> lookUp) {
  HttpRequest request{.url = lookUp("url"), .contentType = "application/x-www-form-urlencoded"};
  if (std::string upload = lookUp("upload"); !upload.empty()) {
    request.method = "POST";
    request.body.path = localPath(upload);
  }
  for (const Attr &header : run.settings["headers"].items())
    request.addHeader(run.variables.expand(header["name"].text()),
                      run.variables.expand(header["value"].text()));

  std::string target = localPath(lookUp("target"));
  if (run.flag("stamped")) {
    target += formatLocalTime(currentMillis(), "_%Y%m%d_%H%M%S");
    if (std::string extension = run.expanded("extension"); !extension.empty())
      target += "." + extension;
  }
  if (run.flag("append")) {
    // Only a whole reply is appended.
    ScratchFolder scratch;
    std::string whole = scratch.add("", "");
    save(client, request, whole);
    OutputFile file(target, {.append = true});
    forEachPiece(whole, [&](std::string_view piece) { file.write(piece); });
    file.publish();
  } else {
    save(client, request, target);
  }
  run.log(LogLevel::Basic, fmt::format("Saved the reply of {} to '{}'", client.server(), target));
  if (run.flag("addToResult"))
    run.addResultFile(target);
}

bool downloadAll(EntryRun &run) {
  HttpClient client(run.job, {run.settings, run.variables});
  if (!run.flag("fromRows")) {
    download(run, client, [&](std::string_view key) { return run.expanded(key); });
    return true;
  }
  forEachRow(run.result.rows, [&](const RowSpan &row) {
    download(run, client, [&](std::string_view key) {
      const std::string &field = run.settings["fields"][key].text();
      return key == "upload" && !row.block->find(field) ? "" : run.variables.expand(fieldText(row, field));
    });
    return true;
  });
  return !run.result.rows.empty();
}

bool checkAvailable(EntryRun &run) {
  HttpClient(run.job, {run.settings, run.variables}).requireAvailable(run.expanded("url"));
  return true;
}

} // namespace

KTRC_ENTRY(http_download, downloadAll);
KTRC_ENTRY(http_available, checkAvailable);

} // namespace ktrc
