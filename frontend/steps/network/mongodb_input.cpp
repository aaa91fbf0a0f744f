// MongoDB input.
#include "frontend/network/servers.h"
#include "frontend/steps/network/mongodb_server.h"

namespace ktrc::frontend {

/// Turns `$.a[0].b` into the driver's `a.0.b`.
static std::string readPath(const Setting &setting) {
  std::string given = setting.text(), path;
  if (given.find("[*]") != given.npos || given.find("[-]") != given.npos)
    setting.unsupported("a path that expands an array");
  for (char c : given.substr(given.starts_with("$.") ? 2 : 0))
    if (c != ']')
      path += c == '[' ? '.' : c;
  if (path.empty() || path == "$")
    setting.unsupported("a field without a path");
  return path;
}

static void lowerMongoInput(Step &step) {
  Attr settings = readMongoServer(step);
  copyTexts(step.settings(),
            {{"hosts", "hostname"},
             {"port", "port"},
             {"database", "db_name"},
             {"collection", "collection"},
             {"loginDatabase", "auth_database"},
             {"user", "auth_user"},
             {"password", "auth_password"},
             {"query", "json_query"},
             {"projection", "fields_name"}},
            settings);
  settings.set("isPipeline", step["query_is_pipeline"].flag()).set("usesDisk", step["allow_disk_use"].flag());
  step.settings().ignore({"json_field_name", "mongo_fields"});

  Layout layout;
  Attr fields = Attr::list();
  auto add = [&](const Setting &name, const std::string &path, Type type) {
    layout.push_back(step.newField(step.resolved(name), type));
    fields.add(Attr::dict({{"path", path}, {"type", typeName(type)}}));
  };
  if (!step["output_json"].flag(true))
    for (const Setting &field : step["mongo_fields"].all("mongo_field")) {
      Type type = readType(field["field_type"]);
      if (type == Type::Timestamp)
        field["field_type"].unsupported("a Timestamp from MongoDB");
      add(field["field_name"], readPath(field["field_path"]), type == Type::Void ? Type::String : type);
    }
  if (layout.empty())
    add(step["json_field_name"], "", Type::String);
  step.output(step.source("mongo.read", settings.set("fields", fields), layout));
}
KTRC_STEP(MongoDbInput, lowerMongoInput);

} // namespace ktrc::frontend
