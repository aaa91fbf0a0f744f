// Built-ins that tell of the machine and the process.
#include "runtime/base/builtin.h"
#include "runtime/base/environment.h"
#include "runtime/base/error.h"

#include <arpa/inet.h>
#include <climits>
#include <ctime>
#include <ifaddrs.h>
#include <net/if.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

namespace ktrc {

static Str hostName(Context &context) {
  char name[HOST_NAME_MAX + 1] = {};
  if (gethostname(name, HOST_NAME_MAX) != 0)
    failWithErrno("read", "the host name");
  return context.arena.copy(environment.properties.get("KETTLE_SYSTEM_HOSTNAME", name));
}
KTRC_BUILTIN(system_host_name, hostName, Reads);

/// The first IPv4 address that is not the loopback's.
static Str ipAddress(Context &context) {
  ifaddrs *interfaces = nullptr;
  if (getifaddrs(&interfaces) != 0)
    failWithErrno("list", "the network interfaces");
  char text[INET_ADDRSTRLEN] = "127.0.0.1";
  for (const ifaddrs *entry = interfaces; entry; entry = entry->ifa_next)
    if (entry->ifa_addr && entry->ifa_addr->sa_family == AF_INET && !(entry->ifa_flags & IFF_LOOPBACK)) {
      inet_ntop(AF_INET, &reinterpret_cast<const sockaddr_in *>(entry->ifa_addr)->sin_addr, text,
                sizeof text);
      break;
    }
  freeifaddrs(interfaces);
  return context.arena.copy(text);
}
KTRC_BUILTIN(system_ip_address, ipAddress, Reads);

static int64_t processId() noexcept { return getpid(); }
static int64_t processors() noexcept { return get_nprocs(); }
static int64_t cpuMillis() noexcept { return std::clock() / (CLOCKS_PER_SEC / 1000); }
KTRC_BUILTIN(system_process_id, processId, Reads);
KTRC_BUILTIN(system_processors, processors, Reads);
KTRC_BUILTIN(system_cpu_millis, cpuMillis, Reads);

/// In bytes: `total`, `free`, `total swap`, `free swap`, or the most that this `process` has held.
static int64_t memory(Str measure) noexcept {
  if (measure == "process") {
    rusage usage = {};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss * 1024;
  }
  struct sysinfo info = {};
  sysinfo(&info);
  bool isFree = measure.starts_with("free");
  uint64_t units = measure.ends_with("swap") ? (isFree ? info.freeswap : info.totalswap)
                                             : (isFree ? info.freeram : info.totalram);
  return static_cast<int64_t>(units * info.mem_unit);
}
KTRC_BUILTIN(system_memory, memory, Reads);

} // namespace ktrc
