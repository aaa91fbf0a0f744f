// Composes mail and sends it by SMTP, for the Mail entry and step.
#pragma once

#include "runtime/network/transfer.h"

namespace ktrc {

struct Attachment {
  std::string name;
  Payload content;
};

struct Mail {
  /// Gives the server, the login, the addresses, the subject and so on: from settings, or from a row.
  FunctionRef<std::string(std::string_view key)> lookUp;
  std::string text;
  std::vector<Attachment> attachments;
  /// Whether the attachments go as one archive, called `zipName`.
  bool isZipped = false;
};

class Mailer : public Transfer {
public:
  using Transfer::Transfer;

  /// Throws unless the server takes the mail for every recipient.
  void deliver(const Mail &mail);

private:
  void address(const Mail &mail, std::vector<std::string> &headers);
  void connect(const Mail &mail);
};

// Paragraphs that Kettle adds to the text.
std::string dateParagraph();
/// Empty if there is nobody to contact.
std::string contactParagraph(const Mail &mail);

} // namespace ktrc
