// Checks the form of a mail address, without asking any server.
#include "runtime/base/builtin.h"
#include "runtime/base/error.h"
#include "runtime/base/split.h"
#include "runtime/io/wildcard.h"
#include "runtime/job/entry.h"

namespace ktrc {
namespace {

bool isWellFormed(Str address) {
  static const Wildcard pattern = [] {
    std::string atom = R"([!-~&&[^()<>@,;:\\".\[\]]]+)", word = "(?:" + atom + R"(|"[ !#-~]*"))";
    std::string label = "[A-Za-z0-9](?:[A-Za-z0-9-]*[A-Za-z0-9])?", octet = R"((?:25[0-5]|2[0-4]\d|1?\d?\d))";
    return Wildcard(fmt::format(R"({0}(?:\.{0})*@(?:(?:{1}\.)+[A-Za-z]{{2,}}|\[{2}(?:\.{2}){{3}}\]))", word,
                                label, octet));
  }();
  return pattern.selects(address);
}

/// Null for a good address.
std::optional<Str> findFault(Context &context, Value address) {
  if (address.text().empty())
    return context.arena.copy("Email address is empty!");
  if (isWellFormed(address.text()))
    return std::nullopt;
  return context.arena.copy(fmt::format("Malformed address {}!", address.text()));
}

bool checkAddresses(EntryRun &run) {
  std::string list = run.expanded("addresses");
  std::vector<std::string_view> addresses = splitAtAny(list, " ");
  if (addresses.empty())
    fail("there is no address to check");
  for (std::string_view address : addresses)
    if (!isWellFormed(address))
      fail("Malformed address {}!", address);
  return true;
}

} // namespace

KTRC_BUILTIN(mail_address_fault, findFault, Pure);
KTRC_ENTRY(mail_validate, checkAddresses);

} // namespace ktrc
