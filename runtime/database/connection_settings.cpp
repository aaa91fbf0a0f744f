#include "runtime/database/connection_settings.h"

#include "runtime/base/ascii.h"
#include "runtime/base/environment.h"
#include "runtime/base/error.h"
#include "runtime/io/path.h"
#include "runtime/io/properties.h"
#include "runtime/secrets/secrets.h"

#include <algorithm>

namespace ktrc::db {

const std::string *ConnectionSettings::option(std::string_view key) const {
  auto found = std::find_if(options.rbegin(), options.rend(), [&](const Assignment &option) {
    return equalsIgnoringAsciiCase(option.name, key);
  });
  return found == options.rend() ? nullptr : &found->value;
}

bool ConnectionSettings::optionIsOn(std::string_view key, bool ifMissing) const {
  const std::string *value = option(key);
  return value ? value->empty() || listsWord("true yes y 1", *value) : ifMissing;
}

static void applyJndi(ConnectionSettings &settings, const Variables &variables, std::string &password) {
  std::string path = joinPath(localPath(variables.get("KETTLE_JNDI_ROOT", "simple-jndi")), "jdbc.properties");
  std::string prefix = std::exchange(settings.database, "") + "/", url;
  for (const Property &property : readProperties(path)) {
    std::string value(trimAscii(property.value));
    if (property.key == prefix + "url")
      url = value;
    else if (property.key == prefix + "user")
      settings.user = value;
    else if (property.key == prefix + "password")
      password = value;
  }
  if (url.empty())
    fail("'{}' has no {}url", path, prefix);
  applyJdbcUrl(settings, url);
}

static void applyAttributes(ConnectionSettings &settings, const Attr &attributes,
                            const Variables &variables) {
  auto isOn = [&](std::string_view code) { return listsWord("Y true", attributes[code].text()); };
  using Case = ConnectionSettings::Case;
  settings.hasBooleans = isOn("SUPPORTS_BOOLEAN_DATA_TYPE");
  settings.hasTimestamps = isOn("SUPPORTS_TIMESTAMP_DATA_TYPE");
  settings.strictNumber38 = isOn("STRICT_NUMBER_38_INTERPRETATION");
  settings.quotesAllNames = isOn("QUOTE_ALL_FIELDS");
  settings.keepsReservedCase =
      !attributes["PRESERVE_RESERVED_WORD_CASE"].isSet() || isOn("PRESERVE_RESERVED_WORD_CASE");
  settings.nameCase = isOn("FORCE_IDENTIFIERS_TO_LOWERCASE")   ? Case::Lower
                      : isOn("FORCE_IDENTIFIERS_TO_UPPERCASE") ? Case::Upper
                                                               : Case::AsGiven;
  settings.preferredSchema = variables.expand(attributes["PREFERRED_SCHEMA_NAME"].text());
  settings.sqlOnConnect = variables.expand(attributes["SQL_CONNECT"].text());
  if (settings.dialect->family == Family::SqlServer && isOn("MSSQL_DOUBLE_DECIMAL_SEPARATOR"))
    settings.schemaSeparator = "..";
  if (settings.dialect->family == Family::SqlServer && isOn("MSSQLUseIntegratedSecurity"))
    settings.options.push_back({"integratedSecurity", "true"});
}

/// Spoon keeps the options of every type that the connection has had.
static void addOptions(ConnectionSettings &settings, const Attr &definition, const Variables &variables) {
  const Attr &attributes = definition["attributes"];
  std::string prefix = "EXTRA_OPTION_" + definition["type"].text() + ".";
  for (const std::string &code : attributes.keys())
    if (const std::string &value = attributes[code].text();
        code.starts_with(prefix) && !value.empty() && value != "><EMPTY><")
      settings.options.push_back({code.substr(prefix.size()), variables.expand(value)});
}

static std::string passwordVariable(std::string_view connection) {
  std::string name = "KTRC_PASSWORD_";
  for (char c : asciiLower(connection))
    name += isAsciiDigit(c) ? c : c >= 'a' && c <= 'z' ? static_cast<char>(c - 32) : '_';
  return name;
}

static ConnectionSettings resolve(const Attr &definition, const Variables &variables) {
  auto expanded = [&](const Attr &setting) {
    std::string text(trimAscii(variables.expand(setting.text())));
    if (size_t at = text.find("${"); at != text.npos && !holdsSecret(text))
      fail("the variable {} is not set", text.substr(at, text.find('}', at) + 1 - at));
    return text;
  };
  const std::string &type = definition["type"].text(), &access = definition["access"].text();
  if (type.empty())
    fail("neither the document nor shared.xml defines it");
  ConnectionSettings settings{.name = definition["name"].text(), .dialect = dialectOfType(type)};
  std::string password = definition["password"].text();
  bool isJndi = equalsIgnoringAsciiCase(access, "JNDI");
  settings.isOdbc = equalsIgnoringAsciiCase(access, "ODBC");
  if (!isJndi)
    settings.user = expanded(definition["username"]);
  if (isJndi || settings.isOdbc) {
    settings.database = expanded(definition["database"]);
    if (isJndi)
      applyJndi(settings, variables, password);
    else if (!settings.dialect)
      settings.dialect = &dialectOf(Family::Other);
  } else if (type == "GENERIC") {
    applyJdbcUrl(settings, expanded(definition["attributes"]["CUSTOM_URL"]));
  } else if (!settings.dialect) {
    fail("ktrc has no driver for the type {}; ODBC access would serve", type);
  } else if (settings.dialect->family == Family::Sqlite) {
    applyJdbcUrl(settings, "jdbc:sqlite:" + expanded(definition["database"]));
  } else {
    // Kettle pastes these into a URL, so people put options after the database's name.
    std::string_view schemes = settings.dialect->urlSchemes,
                     scheme = listsWord(schemes, type) ? std::string_view(type)
                                                       : schemes.substr(0, schemes.find(' '));
    settings.host = expanded(definition["server"]);
    settings.port =
        expanded(definition["attributes"]["PORT_NUMBER"].isSet() ? definition["attributes"]["PORT_NUMBER"]
                                                                 : definition["port"]);
    settings.database = expanded(definition["database"]);
    if (settings.dialect->family != Family::Oracle)
      applyJdbcUrl(settings, fmt::format("jdbc:{}:///{}", scheme, settings.database));
    if (settings.port == "-1" || settings.port == "0")
      settings.port.clear();
  }
  if (!isJndi)
    addOptions(settings, definition, variables);
  applyAttributes(settings, definition["attributes"], variables);

  if (const std::string *user = settings.option("user"))
    settings.user = *user;
  if (const std::string *given = settings.option("password"))
    password = *given;
  std::erase_if(settings.options,
                [](const Assignment &option) { return listsWord("user password", option.name); });
  for (Assignment &option : settings.options)
    if (holdsSecret(option.value))
      option.value = revealPassword(option.value, variables);
  const char *overriding = std::getenv(passwordVariable(settings.name).c_str());
  try {
    settings.password = overriding ? decodePassword(overriding) : revealPassword(password, variables);
  } catch (const Error &error) {
    fail("{}, and {} is not set", error.message, passwordVariable(settings.name));
  }
  return settings;
}

ConnectionSettings namingRulesOf(const Attr &given, const Variables &variables) {
  Attr definition = findSharedDefinition(given, variables).value_or(given);
  ConnectionSettings settings{.dialect = dialectOfType(definition["type"].text())};
  if (!settings.dialect)
    settings.dialect = dialectOfUrl(variables.expand(definition["attributes"]["CUSTOM_URL"].text()));
  if (!settings.dialect)
    settings.dialect = &dialectOf(Family::Other);
  applyAttributes(settings, definition["attributes"], variables);
  return settings;
}

ConnectionSettings resolveConnection(const Attr &definition, const Variables &variables) {
  try {
    ConnectionSettings settings =
        resolve(findSharedDefinition(definition, variables).value_or(definition), variables);
    if (const Attr &database = definition["databaseOverride"]; database.isSet())
      settings.database = variables.expand(database.text());
    return settings;
  } catch (const Error &error) {
    fail("cannot use the connection [{}]: {}", definition["name"].text(), error.message);
  }
}

} // namespace ktrc::db
