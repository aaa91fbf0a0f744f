#include "tools/ktrc/trial/confinement.h"

#include "runtime/base/error.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace ktrc::tool {

/// The ways to change files that this kernel can forbid.
static uint64_t changes() {
  constexpr uint64_t reading =
      LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
  long version = syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  if (version < 2)
    fail("this command guards your files with Landlock, which needs Linux 5.19 or later");
  // Version 3 added one more, for truncation.
  return ((LANDLOCK_ACCESS_FS_REFER << (version >= 3 ? 2 : 1)) - 1) & ~reading;
}

static void allow(int rules, const char *path, uint64_t access) {
  landlock_path_beneath_attr rule = {access, open(path, O_PATH | O_CLOEXEC)};
  if (syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) != 0)
    failWithErrno("allow writing to", path);
  close(rule.parent_fd);
}

static void forbid(uint64_t access, const char *exceptFolder) {
  landlock_ruleset_attr handled = {access};
  auto rules = static_cast<int>(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0));
  allow(rules, "/dev/null", LANDLOCK_ACCESS_FS_WRITE_FILE);
  if (exceptFolder)
    allow(rules, exceptFolder, access);
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || syscall(SYS_landlock_restrict_self, rules, 0) != 0)
    failWithErrno("confine", "the run");
  close(rules);
}

void forbidWritingAndPrograms() { forbid(changes() | LANDLOCK_ACCESS_FS_EXECUTE, nullptr); }

void forbidWritingOutside(const std::string &folder) { forbid(changes(), folder.c_str()); }

} // namespace ktrc::tool
