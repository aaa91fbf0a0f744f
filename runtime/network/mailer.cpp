#include "runtime/network/mailer.h"

#include "runtime/base/ascii.h"
#include "runtime/base/error.h"
#include "runtime/base/split.h"
#include "runtime/encoding/encoding.h"
#include "runtime/io/file_pieces.h"
#include "runtime/io/output_file.h"
#include "runtime/io/path.h"
#include "runtime/io/scratch_folder.h"
#include "runtime/sheets/zip_writer.h"
#include "runtime/time/local_time.h"

#include <algorithm>
#include <random>

namespace ktrc {
namespace {

bool isPlainText(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; });
}

/// Any text as RFC 2047's encoded words, which are folded between characters.
std::string encodedWords(std::string_view text) {
  std::string words;
  while (!text.empty()) {
    size_t size = std::min<size_t>(text.size(), 16);
    while (size < text.size() && (text[size] & 0xC0) == 0x80)
      ++size;
    words += words.empty() ? "=?UTF-8?Q?" : "\r\n =?UTF-8?Q?";
    for (unsigned char byte : text.substr(0, size))
      if (isAsciiDigit(byte) || (asciiLower(byte) >= 'a' && asciiLower(byte) <= 'z'))
        words += static_cast<char>(byte);
      else
        words += byte <= ' ' ? "_" : fmt::format("={:02X}", byte);
    words += "?=";
    text.remove_prefix(size);
  }
  return words;
}

std::string headerText(const std::string &text, std::string_view quote = {}) {
  return isPlainText(text) && text.size() < 900 ? fmt::format("{0}{1}{0}", quote, text) : encodedWords(text);
}

/// The bare addresses of a list, which may also hold `Name <address>`.
std::vector<std::string> addressesIn(std::string_view list) {
  list = trimAscii(list);
  requireOneLine(list, "a mail address");
  std::vector<std::string> addresses;
  for (std::string_view item : splitAtAny(list, ",;")) {
    bool hasNames = item.find('<') != item.npos;
    for (std::string_view word : splitAtAny(item, " \t")) {
      if (size_t open = word.find('<'); open != word.npos && word.ends_with('>'))
        word = word.substr(open + 1, word.size() - open - 2);
      else if (hasNames && word.find('@') == word.npos)
        continue;
      if (word.empty() || word.find_first_of("<>(){}\":\\") != word.npos)
        fail("'{}' is not a mail address", word);
      addresses.emplace_back(word);
    }
  }
  return addresses;
}

std::string dateHeader() {
  time_t now = time(nullptr);
  tm fields;
  char text[64];
  return {text, strftime(text, sizeof text, "Date: %a, %d %b %Y %T +0000", gmtime_r(&now, &fields))};
}

/// The body of a mail.
class Parts {
public:
  explicit Parts(CURL *curl) : mime(KTRC_CURL(mime_init)(curl), KTRC_CURL(mime_free)) {}

  void addText(std::string_view text, bool isHtml, Encoding encoding) {
    std::string lines;
    for (char c : text) {
      if (c == '\n' && !lines.ends_with('\r'))
        lines += '\r';
      lines += c;
    }
    Arena arena;
    add({.bytes = encoding.encode(arena, arena.copy(lines))}, "quoted-printable",
        fmt::format("Content-Type: text/{}; charset={}", isHtml ? "html" : "plain", encoding.name()));
  }

  void attach(const Attachment &attachment) {
    const std::string &name = attachment.name;
    curl_mimepart *part =
        add(attachment.content, "base64",
            isPlainText(name) ? fmt::format("Content-Disposition: attachment; filename=\"{}\"", name)
                              : "Content-Disposition: attachment; filename*=UTF-8''" + percentEncoded(name));
    // The name's extension decides the type.
    check(KTRC_CURL(mime_filename)(part, name.c_str()));
  }

  void embed(const std::string &path, const std::string &id) {
    requireOneLine(id, "the ID of an image");
    add({.path = path}, "base64", fmt::format("Content-ID: <{}>", id));
  }

  const std::unique_ptr<curl_mime, void (*)(curl_mime *)> mime;

private:
  static void check(CURLcode code) {
    if (code != CURLE_OK)
      fail("cannot compose the mail: {}", KTRC_CURL(easy_strerror)(code));
  }

  curl_mimepart *add(const Payload &content, const char *encoder, const std::string &header) {
    curl_mimepart *part = KTRC_CURL(mime_addpart)(mime.get());
    if (content.path.empty())
      check(KTRC_CURL(mime_data)(part, content.bytes.empty() ? "" : content.bytes.data(),
                                 content.bytes.size()));
    else if (KTRC_CURL(mime_filedata)(part, content.path.c_str()) != CURLE_OK)
      fail("cannot read '{}' to attach it", content.path);
    check(KTRC_CURL(mime_encoder)(part, encoder));
    check(KTRC_CURL(mime_headers)(part, KTRC_CURL(slist_append)(nullptr, header.c_str()), 1));
    return part;
  }
};

Attachment zipped(const Mail &mail, ScratchFolder &scratch) {
  sheets::ZipWriter writer;
  for (const Attachment &attachment : mail.attachments) {
    writer.startPart(attachment.name);
    forEachPiece(attachment.content.path, [&](std::string_view piece) { writer.write(piece); });
  }
  OutputFile file(scratch.add("", ""));
  writer.finish(file);
  file.publish();
  std::string name = mail.lookUp("zipName");
  return {name.empty() ? "attachments.zip" : std::string(baseName(name)), {.path = file.path()}};
}

} // namespace

void Mailer::connect(const Mail &mail) {
  const std::string &security = settings["security"].text();
  Attr place = Attr::dict({{"port", mail.lookUp("port")}});
  int64_t port = NetworkSettings{place, {}}.positive("port", security == "SSL" ? 465 : 25);
  begin(serverUrl(security == "SSL" ? "smtps" : "smtp", mail.lookUp("server"), port), "smtp,smtps");
  if (security == "TLS")
    set(CURLOPT_USE_SSL, CURLUSESSL_ALL);
  if (settings["logsIn"].flag()) {
    set(CURLOPT_USERNAME, mail.lookUp("user"));
    set(CURLOPT_PASSWORD, mail.lookUp("password"));
  }
}

void Mailer::address(const Mail &mail, std::vector<std::string> &headers) {
  std::vector<std::string> senders = addressesIn(mail.lookUp("sender")), recipients;
  if (senders.size() != 1)
    fail("a mail needs one sender's address, and this has {}", senders.size());
  const std::string &sender = senders[0], name = mail.lookUp("senderName");
  headers.push_back("From: " +
                    (name.empty() ? sender : fmt::format("{} <{}>", headerText(name, "\""), sender)));
  std::random_device random;
  headers.push_back(fmt::format("Message-ID: <{}.{:08x}{:08x}@{}>", currentMillis(), random(), random(),
                                sender.substr(sender.rfind('@') + 1)));
  for (std::string_view key : {"To", "Cc", "Bcc", "Reply-To"}) {
    std::string list;
    for (const std::string &one : addressesIn(mail.lookUp(key))) {
      list += (list.empty() ? "" : ",\r\n ") + one;
      if (key != "Reply-To")
        recipients.push_back("<" + one + ">");
    }
    if (!list.empty() && key != "Bcc")
      headers.push_back(fmt::format("{}: {}", key, list));
  }
  if (recipients.empty())
    fail("the mail has no recipient");
  set(CURLOPT_MAIL_FROM, "<" + sender + ">");
  set(CURLOPT_MAIL_RCPT, recipients);
}

void Mailer::deliver(const Mail &mail) {
  connect(mail);
  std::vector<std::string> headers = {dateHeader()};
  address(mail, headers);
  if (std::string subject = mail.lookUp("subject"); !subject.empty())
    headers.push_back("Subject: " + headerText(subject));
  for (const Attr &header : settings["headers"].items())
    headers.push_back(header.text());

  Parts parts(handle());
  bool isHtml = settings["html"].flag();
  std::string charset = settings.text("encoding");
  parts.addText(mail.text, isHtml, isHtml && !charset.empty() ? Encoding::named(charset) : Encoding::utf8());
  std::optional<ScratchFolder> scratch;
  if (mail.isZipped && !mail.attachments.empty())
    parts.attach(zipped(mail, scratch.emplace()));
  else
    for (const Attachment &attachment : mail.attachments)
      parts.attach(attachment);
  bool hasImages = false;
  for (const Attr &given : settings["images"].items())
    if (NetworkSettings image{given, settings.variables};
        mail.text.find("cid:" + image.text("id")) != std::string::npos) {
      parts.embed(localPath(image.text("file")), image.text("id"));
      hasImages = true;
    }
  if (hasImages && mail.attachments.empty())
    headers.emplace_back("Content-Type: multipart/related");

  set(CURLOPT_HTTPHEADER, headers);
  setObject(CURLOPT_MIMEPOST, parts.mime.get());
  perform();
}

std::string dateParagraph() {
  int64_t now = currentMillis();
  return fmt::format("Message date: {}.{:03}\n\n", formatLocalTime(now, "%Y/%m/%d %H:%M:%S"), now % 1000);
}

std::string contactParagraph(const Mail &mail) {
  std::string person = mail.lookUp("contact"), phone = mail.lookUp("phone");
  if (person.empty() && phone.empty())
    return {};
  return fmt::format(
      "Contact information :\n---------------------\nPerson to contact : {}\nTelephone number  : {}\n\n",
      person, phone);
}

} // namespace ktrc
