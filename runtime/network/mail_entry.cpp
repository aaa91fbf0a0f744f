// The Mail entry: a comment, a report on the job, and the result's files.
#include "runtime/io/path.h"
#include "runtime/job/entry.h"
#include "runtime/network/mailer.h"

#include <fmt/core.h>

#include <algorithm>

namespace ktrc {
namespace {

std::string resultParagraph(const Result &result) {
  const Counters &lines = result.lines;
  return fmt::format("Previous results:\n-----------------\n"
                     "Errors               : {}\nLines read           : {}\nLines written        : {}\n"
                     "Lines input          : {}\nLines output         : {}\nLines updated        : {}\n"
                     "Lines rejected       : {}\nScript exist status  : {}\nResult               : {}\n\n",
                     result.errors, lines[Counter::Read], lines[Counter::Written], lines[Counter::Input],
                     lines[Counter::Output], lines[Counter::Updated], lines[Counter::Rejected],
                     result.exitStatus, result.succeeded);
}

std::string composeText(const EntryRun &run, const Mail &mail) {
  std::string text = run.expanded("comment");
  if (!text.empty())
    text += "\n\n";
  bool reports = !run.flag("onlyComment");
  if (reports)
    text += fmt::format("Job:\n-----\nJobName    : {}\nDirectory  : /\nJobEntry   : {}\n\n", run.job.name,
                        run.name);
  if (run.flag("dated"))
    text += "\n" + dateParagraph();
  if (reports)
    text += resultParagraph(run.result) + contactParagraph(mail);
  if (run.flag("html"))
    for (size_t at = 0; (at = text.find('\n', at)) != text.npos;)
      text.replace(at, 1, "<br>");
  return text;
}

bool sendMail(EntryRun &run) {
  Mailer mailer(run.job, {run.settings, run.variables});
  auto lookUp = [&](std::string_view key) {
    return key == "password" ? mailer.settings.password(key) : run.expanded(key);
  };
  Mail mail{.lookUp = lookUp, .isZipped = run.flag("zipped")};
  mail.text = composeText(run, mail);
  for (const auto &[path, file] : run.result.files) {
    auto isWanted = [&](const Attr &type) { return type.text() == file.type; };
    if (std::ranges::none_of(run.settings["fileTypes"].items(), isWanted))
      continue;
    if (pathExists(path) && !isFolder(path))
      mail.attachments.push_back({std::string(baseName(path)), {.path = path}});
    else
      run.log(LogLevel::Minimal, fmt::format("WARNING: '{}' is not a file, so it is not attached", path));
  }
  mailer.deliver(mail);
  return true;
}

} // namespace

KTRC_ENTRY(mail_send, sendMail);

} // namespace ktrc
