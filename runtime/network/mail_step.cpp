// Built-ins that send a mail for a row. The settings' `fields` name the values that the row gives.
#include "runtime/base/error.h"
#include "runtime/io/folder.h"
#include "runtime/io/path.h"
#include "runtime/io/wildcard.h"
#include "runtime/network/mailer.h"
#include "runtime/network/step_client.h"
#include "runtime/secrets/secrets.h"

namespace ktrc {
namespace {

using MailStep = StepClient<Mailer>;

void attachFiles(const NetworkSettings &settings, const std::string &source, Mail &mail) {
  int64_t totalSize = 0;
  auto attach = [&](const std::string &path) {
    std::optional<FileStatus> status = statusOf(path);
    if (!status)
      fail("the attachment '{}' does not exist", path);
    totalSize += status->size;
    mail.attachments.push_back({std::string(baseName(path)), {.path = path}});
  };
  if (isFolder(source)) {
    Wildcard names(mail.lookUp("wildcard"));
    walkFolder(source, descendIf(settings["subfolders"].flag()), [&](const FolderItem &item) {
      if (!item.isFolder && names.selects(item.name))
        attach(item.path);
    });
  } else {
    attach(source);
  }
  constexpr int64_t megabyte = 1 << 20;
  int64_t limit = settings.positive("zipAboveMegabytes", 0) * megabyte;
  mail.isZipped = settings["zipped"].flag() && (limit == 0 || totalSize > limit);
}

void sendRow(MailStep &step, std::span<const Value> values) {
  const NetworkSettings &settings = step.client.settings;
  auto lookUp = [&](std::string_view key) {
    const Attr &position = settings["fields"][key];
    if (!position.isSet())
      return settings.text(key);
    Str text = values[position.integer()].text();
    return key == "password" ? decodePassword(text) : std::string(text);
  };
  Mail mail{.lookUp = lookUp, .text = lookUp("comment")};
  if (!mail.text.empty())
    mail.text += "\n\n";
  if (settings["dated"].flag())
    mail.text += dateParagraph();
  if (!settings["onlyComment"].flag())
    mail.text += contactParagraph(mail);

  std::string content = lookUp("content");
  if (settings["fields"]["content"].isSet())
    mail.attachments.push_back({lookUp("contentName"), {.bytes = content}});
  else if (std::string source = lookUp("source"); !source.empty())
    attachFiles(settings, localPath(source), mail);
  step.client.deliver(mail);
}

} // namespace

KTRC_BUILTIN(mail_client, MailStep::make, Reads);
KTRC_BUILTIN(mail_send_row, sendRow, Outside);

} // namespace ktrc
