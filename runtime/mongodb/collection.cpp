#include "runtime/mongodb/collection.h"

#include "runtime/base/ascii.h"
#include "runtime/base/error.h"
#include "runtime/base/split.h"

namespace ktrc::mongo {

SharedLibrary driver("libmongoc-1.0.so.0");

static std::string uriOf(const NetworkSettings &settings) {
  if (settings["uri"].isSet())
    return settings.password("uri");
  std::string given = settings.text("hosts"), hosts;
  for (std::string_view host : splitAtAny(given, ", ")) {
    hosts.append(hosts.empty() ? "" : ",").append(host);
    if (host.find(':') == host.npos)
      hosts += fmt::format(":{}", settings.positive("port", 27017));
  }
  return fmt::format("mongodb://{}/{}", hosts, settings["discovers"].flag() ? "?directConnection=false" : "");
}

static void setLogin(mongoc_uri_t *uri, const NetworkSettings &settings) {
  std::string user = settings.text("user"), source = settings.text("loginDatabase");
  std::string mechanism = settings.text("mechanism");
  if (user.empty())
    return;
  if (source.empty())
    source = mechanism == "PLAIN" ? "$external" : settings.text("database");
  if (!KTRC_MONGO(uri_set_username)(uri, user.c_str()) ||
      !KTRC_MONGO(uri_set_password)(uri, settings.password("password").c_str()) ||
      !KTRC_MONGO(uri_set_auth_source)(uri, source.c_str()) ||
      (!mechanism.empty() && !KTRC_MONGO(uri_set_auth_mechanism)(uri, mechanism.c_str())))
    fail("the login for MongoDB is not valid text");
}

/// A connection string's own options prevail.
static void setOptions(mongoc_uri_t *uri, const NetworkSettings &settings) {
  auto setTimeout = [&](const char *option, int64_t millis) {
    if (!KTRC_MONGO(uri_has_option)(uri, option))
      KTRC_MONGO(uri_set_option_as_int32)(uri, option, static_cast<int32_t>(millis));
  };
  setTimeout(MONGOC_URI_CONNECTTIMEOUTMS, settings.connectTimeout());
  setTimeout(MONGOC_URI_SOCKETTIMEOUTMS, settings.silenceTimeout());
  if (settings["tls"].flag())
    KTRC_MONGO(uri_set_option_as_bool)(uri, MONGOC_URI_TLS, true);
  if (std::string file = settings.authoritiesFile();
      !file.empty() && KTRC_MONGO(uri_get_tls)(uri) && !KTRC_MONGO(uri_has_option)(uri, MONGOC_URI_TLSCAFILE))
    KTRC_MONGO(uri_set_option_as_utf8)(uri, MONGOC_URI_TLSCAFILE, file.c_str());
  if (int64_t mode = settings["readMode"].integer(); mode != 0) {
    constexpr mongoc_read_mode_t modes[] = {MONGOC_READ_PRIMARY, MONGOC_READ_PRIMARY_PREFERRED,
                                            MONGOC_READ_SECONDARY, MONGOC_READ_SECONDARY_PREFERRED,
                                            MONGOC_READ_NEAREST};
    Owned<mongoc_read_prefs_t> preference(KTRC_MONGO(read_prefs_new)(modes[mode]),
                                          KTRC_MONGO(read_prefs_destroy));
    KTRC_MONGO(uri_set_read_prefs_t)(uri, preference.get());
  }
}

Collection::Collection(const NetworkSettings &settings) {
  [[maybe_unused]] static const bool started = [] {
    KTRC_MONGO(init)();
    // The driver's own warnings may quote a connection string.
    KTRC_MONGO(log_set_handler)(nullptr, nullptr);
    return true;
  }();
  std::string database = settings.text("database"), collectionName = settings.text("collection");
  if (database.empty() || collectionName.empty())
    fail("the step names no MongoDB database, or no collection");
  name = database + "." + collectionName;

  bson_error_t error;
  Owned<mongoc_uri_t> uri(KTRC_MONGO(uri_new_with_error)(uriOf(settings).c_str(), &error),
                          KTRC_MONGO(uri_destroy));
  if (!uri)
    fail("{} is not a valid address of MongoDB",
         settings["uri"].isSet() ? "the connection string" : "'" + settings.text("hosts") + "'");
  setLogin(uri.get(), settings);
  setOptions(uri.get(), settings);
  client = {KTRC_MONGO(client_new_from_uri_with_error)(uri.get(), &error), KTRC_MONGO(client_destroy)};
  if (!client)
    failTo("open", error);
  collection = {KTRC_MONGO(client_get_collection)(client.get(), database.c_str(), collectionName.c_str()),
                KTRC_MONGO(collection_destroy)};
}

void Collection::failTo(std::string_view action, const bson_error_t &error) const {
  fail("cannot {} the collection {}: {}", action, name, error.message);
}

} // namespace ktrc::mongo
