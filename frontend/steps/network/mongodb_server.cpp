#include "frontend/steps/network/mongodb_server.h"

#include "frontend/network/servers.h"
#include "frontend/project.h"
#include "ir/linking.h"

namespace ktrc::frontend {

Attr readMongoServer(Step &step) {
  ir::requireSharedLibrary(step.project().module, "libmongoc-1.0.so.0");
  Attr settings =
      Attr::dict({{"discovers", step["use_all_replica_members"].flag()},
                  {"tls", step["use_ssl_socket_factory"].flag()},
                  {"readMode", step["read_preference"].choice({"primary", "primaryPreferred", "secondary",
                                                               "secondaryPreferred", "nearest"})}});
  copyTexts(step.settings(),
            {{"mechanism", "auth_mech"},
             {"connectTimeout", "connect_timeout"},
             {"silenceTimeout", "socket_timeout"}},
            settings);
  step.settings().ignore({"use_legacy_options", "connection_string"});
  if (step["use_connection_string"].flag())
    settings.set("uri", step["connection_string"].text());
  return settings;
}

} // namespace ktrc::frontend
