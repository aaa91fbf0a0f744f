#include "frontend/database/connections.h"

#include "frontend/passwords.h"
#include "frontend/sources.h"
#include "ir/linking.h"
#include "runtime/base/error.h"
#include "runtime/database/connection_settings.h"
#include "runtime/engine/program.h"
#include "runtime/io/path.h"

#include <algorithm>

namespace ktrc::frontend {

static constexpr std::string_view definitionTags[] = {"name",     "type", "access",   "server",
                                                      "database", "port", "username", "password"};

/// The rest serve pools, clusters and Spoon's dialogs, or options of other types.
static bool matters(std::string_view code, const std::string &type) {
  return code.starts_with("EXTRA_OPTION_" + type + ".") ||
         db::listsWord(
             "PORT_NUMBER CUSTOM_URL SQL_CONNECT PREFERRED_SCHEMA_NAME QUOTE_ALL_FIELDS "
             "PRESERVE_RESERVED_WORD_CASE "
             "FORCE_IDENTIFIERS_TO_LOWERCASE FORCE_IDENTIFIERS_TO_UPPERCASE SUPPORTS_BOOLEAN_DATA_TYPE "
             "SUPPORTS_TIMESTAMP_DATA_TYPE STRICT_NUMBER_38_INTERPRETATION MSSQL_DOUBLE_DECIMAL_SEPARATOR "
             "MSSQLUseIntegratedSecurity",
             code);
}

static Attr readDefinition(const Setting &element) {
  Attr definition = Attr::dict({}), attributes = Attr::dict({});
  for (std::string_view tag : definitionTags)
    definition.set(tag, element[tag].text());
  for (const Setting &attribute : element["attributes"].all("attribute"))
    if (std::string code = attribute["code"].text(), value = attribute["attribute"].text();
        !value.empty() && matters(code, definition["type"].text()))
      attributes.set(code, value);
  return definition.set("attributes", attributes);
}

/// A file repository keeps each connection in a file of its own, and a project may bring a shared.xml.
static std::optional<Attr> findBesideProject(Project &project, const std::string &name) {
  for (const std::string &folder : {project.options.repository, project.folder})
    for (const std::string &file :
         {name + ".kdb", std::string("shared.xml"), std::string(".kettle/shared.xml")})
      if (std::string path = joinPath(folder, file); !folder.empty() && pathExists(path))
        for (const Attr &definition : db::readDefinitions(path))
          if (sameName(definition["name"].text(), name))
            return withoutPasswords(definition, project.secrets);
  return std::nullopt;
}

static void linkDriver(ir::Module &module, const db::Dialect &dialect) {
  ir::requireSymbol(module, fmt::format("ktrc_driver_{}", dialect.driver));
}

/// Returns false if no driver can serve.
static bool linkDriverFor(ir::Module &module, const Attr &definition) {
  const std::string &type = definition["type"].text(), &access = definition["access"].text(),
                    &url = definition["attributes"]["CUSTOM_URL"].text();
  const db::Dialect *dialect = sameName(access, "ODBC") ? &db::dialectOf(db::Family::Other)
                               : type == "GENERIC"      ? db::dialectOfUrl(url)
                                                        : db::dialectOfType(type);
  if (dialect) {
    linkDriver(module, *dialect);
    if (!dialect->sharedLibrary.empty())
      ir::requireSharedLibrary(module, dialect->sharedLibrary);
    return true;
  }
  if (!type.empty() && !(type == "GENERIC" && (sameName(access, "JNDI") ||
                                               Variables::hasReferences(url.substr(0, url.find("//"))))))
    return false;
  // Only a run knows which it is, and loads that library alone.
  for (const db::Dialect &any : db::allDialects())
    linkDriver(module, any);
  ir::requireSharedLibrary(module, "libdl.so.2");
  return true;
}

Attr findDefinition(Project &project, const Setting &name) {
  Setting root = project.sources->rootOf(name), header = root.tag() == "job" ? root : root["info"];
  std::string wanted = name.text();
  Attr definition = Attr::dict({{"name", wanted}});
  if (wanted.empty()) {
    name.error("missing-setting", "names no database connection");
    return definition;
  }
  for (const Setting &element : root.all("connection"))
    if (sameName(element["name"].text(), wanted))
      definition = readDefinition(element);

  // A run that lowers a transformation has only what the compiler found beside the project.
  std::string key = "connection " + wanted;
  if (!definition["type"].isSet() && project.running && project.running->settings[key].isSet())
    definition = project.running->settings[key];
  try {
    if (!definition["type"].isSet() && !project.running) {
      if (std::optional<Attr> found = findBesideProject(project, wanted))
        project.module.settings.set(key, definition = *found);
      else
        name.warning(
            "undefined-connection",
            fmt::format("uses the connection `{}`, which a run must find in its shared.xml", wanted));
    }
  } catch (const Error &error) {
    name.error("unreadable-file", error.message);
  }
  if (std::string file = header["shared_objects_file"].text(); !file.empty())
    definition.set("sharedFile", file);
  if (root["info"]["unique_connections"].flag())
    definition.set("transactional", true);
  return definition;
}

Attr findConnection(Project &project, const Setting &name) {
  Attr definition = findDefinition(project, name);
  if (!linkDriverFor(project.module, definition))
    name.error("unsupported-database", fmt::format("uses the connection `{}`, for whose kind of database "
                                                   "({}) ktrc has no driver; ODBC access would serve",
                                                   name.text(), definition["type"].text()));
  return definition;
}

Attr allConnections(Project &project, const Setting &root) {
  Attr definitions = Attr::list();
  for (const Setting &element : root.all("connection"))
    definitions.add(readDefinition(element));
  linkDriverFor(project.module, {});
  return definitions;
}

} // namespace ktrc::frontend
