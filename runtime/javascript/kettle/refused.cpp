// Kettle's functions that ktrc lacks. A call ends the run even inside `try`, so that it is never skipped
// unseen.
#include "runtime/base/builtin.h"
#include "runtime/base/error.h"

namespace ktrc::javascript {

[[noreturn]] static void refuse(std::string_view function, std::string_view instead) {
  throw Error(fmt::format("ktrc does not support `{}`; use {}", function, instead), Severity::Fatal);
}

static void fireToDatabase(std::span<const Value>) { refuse("fireToDB", "a Database join step"); }
static void sendMail(std::span<const Value>) { refuse("sendMail", "`execProcess` with a mail program"); }
static void resolveAddress(std::span<const Value>) {
  refuse("resolveIP", "`execProcess` with `getent hosts`");
}
KTRC_BUILTIN(kettle_fire_to_db, fireToDatabase, Mutates);
KTRC_BUILTIN(kettle_send_mail, sendMail, Mutates);
KTRC_BUILTIN(kettle_resolve_ip, resolveAddress, Mutates);

} // namespace ktrc::javascript
