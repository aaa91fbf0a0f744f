#include "frontend/network/servers.h"

#include "frontend/lowering/encodings.h"
#include "ir/linking.h"

#include <fmt/core.h>

namespace ktrc::frontend {

void copyTexts(const Setting &element, TagNames names, Attr &settings) {
  for (auto [key, tag] : names)
    settings.set(key, element[tag].text());
}

void linkCurl(Project &project) { ir::requireSharedLibrary(project.module, "libcurl.so.4"); }

Attr readAvailabilityCheck(Project &project, const Setting &element) {
  linkCurl(project);
  return Attr::dict({{"connectTimeout", element["connectTimeOut"].text()},
                     {"silenceTimeout", element["readTimeOut"].text()}});
}

Attr readSftpServer(Project &project, const Setting &element) {
  linkCurl(project);
  Attr settings = Attr::dict({{"compressed", element["compression"].choice({"none", "zlib"}) == 1}});
  copyTexts(
      element,
      {{"server", "servername"}, {"port", "serverport"}, {"user", "username"}, {"password", "password"}},
      settings);
  if (element["usekeyfilename"].flag())
    copyTexts(element, {{"key", "keyfilename"}, {"passphrase", "keyfilepass"}}, settings);
  if (!element["proxyHost"].text().empty())
    element["proxyHost"].unsupported("a proxy for SFTP");
  element.ignore({"keyfilename", "keyfilepass", "proxyType", "proxyPort", "proxyUsername", "proxyPassword"});
  return settings;
}

Attr readSftpPut(Project &project, const Setting &element) {
  constexpr std::string_view disposals[] = {"nothing", "delete", "move"};
  size_t disposal = element["aftersftpput"].choice(disposals);
  if (element["remove"].flag() && disposal == 0)
    disposal = 1;
  return readSftpServer(project, element)
      .set("afterwards", disposals[disposal])
      .set("createRemoteFolder", element["createRemoteFolder"].flag())
      .set("createDoneFolder", element["createdestinationfolder"].flag())
      .set("addToResult", element["addFilenameResut"].flag());
}

const TagNames mailTexts = {{"server", "server"},          {"port", "port"},
                            {"To", "destination"},         {"Cc", "destinationCc"},
                            {"Bcc", "destinationBCc"},     {"Reply-To", "replyToAddresses"},
                            {"sender", "replyto"},         {"senderName", "replytoname"},
                            {"subject", "subject"},        {"comment", "comment"},
                            {"contact", "contact_person"}, {"phone", "contact_phone"}};

static Attr readPriorityHeaders(const Setting &element) {
  element.ignore({"priority", "importance", "sensitivity"});
  if (!element["use_Priority"].flag())
    return Attr::list();
  constexpr std::string_view levels[] = {"high", "normal", "low"};
  constexpr std::string_view sensitivities[] = {"normal", "personal", "private", "company-confidential"};
  return Attr::list(
      {fmt::format("X-Priority: {}", element["priority"].choice(levels, 1) + 1),
       fmt::format("Importance: {}", levels[element["importance"].choice(levels, 1)]),
       fmt::format("Sensitivity: {}", sensitivities[element["sensitivity"].choice(sensitivities)])});
}

Attr readMailOptions(Project &project, const Setting &element) {
  linkCurl(project);
  Attr images = Attr::list();
  for (const Setting &image : element["embeddedimages"].all("embeddedimage"))
    images.add(Attr::dict({{"file", image["image_name"].text()}, {"id", image["content_id"].text()}}));
  std::string_view security = element["secureconnectiontype"].choice({"SSL", "TLS"}) == 0 ? "SSL" : "TLS";
  element.ignore({"auth_user", "auth_password"});
  return Attr::dict({{"security", element["use_secure_auth"].flag() ? security : ""},
                     {"logsIn", element["use_auth"].flag()},
                     {"dated", element["include_date"].flag()},
                     {"onlyComment", element["only_comment"].flag()},
                     {"html", element["use_HTML"].flag()},
                     {"encoding", readEncoding(project, element["encoding"])},
                     {"zipped", element["zip_files"].flag()},
                     {"zipName", element["zip_name"].text()},
                     {"headers", readPriorityHeaders(element)},
                     {"images", images}});
}

void refuseSmtpCheck(const Setting &element) {
  if (element["smtpCheck"].flag())
    element["smtpCheck"].unsupported("the SMTP check");
  element.ignore({"timeout", "defaultSMTP", "emailSender", "defaultSMTPField", "isdynamicDefaultSMTP"});
}

} // namespace ktrc::frontend
