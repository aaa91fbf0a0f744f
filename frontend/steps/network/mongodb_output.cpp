// MongoDB output.
#include "frontend/lowering/values.h"
#include "frontend/network/servers.h"
#include "frontend/steps/network/mongodb_server.h"
#include "frontend/steps/network/send_rows.h"

namespace ktrc::frontend {

/// BSON takes a BigNumber as text, and a Timestamp as a date.
static ir::Ref storedValue(StageBuilder &b, const Field &given, bool isJson) {
  Field field = materialize(b, given);
  if (field.meta.type == Type::BigNumber)
    return javaText(b, field);
  return isJson                               ? valueAs(b, field, Type::String)
         : field.meta.type == Type::Timestamp ? valueAs(b, field, Type::Date)
                                              : field.value;
}

static Attr readDocumentField(const Setting &field, bool modifies) {
  std::string path = field["mongo_doc_path"].text();
  if (path.find('[') != path.npos)
    field["mongo_doc_path"].unsupported("a path into an array");
  if (field["use_incoming_field_name_as_mongo_field_name"].flag())
    path += (path.empty() ? "" : ".") + field["incoming_field_name"].text();
  bool isJson = field["json_field"].flag(), matches = field["update_match_field"].flag();
  if (path.empty() && !isJson)
    field.error("missing-setting", "gives a field no place in the document");
  Attr described = Attr::dict(
      {{"path", path}, {"isJson", isJson}, {"matches", matches}, {"keepsNull", field["allow_null"].flag()}});
  field.ignore({"modifier_update_operation", "modifier_policy"});
  if (modifies && !matches) {
    constexpr std::string_view modifiers[] = {"$set", "$inc", "$push"};
    described.set("modifier", modifiers[field["modifier_update_operation"].choice(modifiers)]);
    if (field["modifier_policy"].textOr("Insert&Update") != "Insert&Update")
      field["modifier_policy"].unsupported("a modifier for only inserts, or only updates");
  }
  return described;
}

static void lowerMongoOutput(Step &step) {
  Attr settings = readMongoServer(step);
  copyTexts(step.settings(),
            {{"hosts", "mongo_host"},
             {"port", "mongo_port"},
             {"database", "mongo_db"},
             {"collection", "mongo_collection"},
             {"loginDatabase", "mongo_auth_database"},
             {"user", "mongo_user"},
             {"password", "mongo_password"},
             {"batchSize", "batch_insert_size"},
             {"writeConcern", "write_concern"},
             {"writeTimeout", "w_timeout"}},
            settings);
  bool upserts = step["upsert"].flag(), updates = step["update"].flag() || upserts;
  bool modifies = step["modifier_update"].flag() && updates;
  settings.set("truncates", step["truncate"].flag())
      .set("journals", step["journaled_writes"].flag())
      .set("updates", updates)
      .set("upserts", upserts)
      .set("modifies", modifies)
      .set("updatesAll", step["multi"].flag());
  // Retrying is left to the driver, which does so only where no row can be written twice.
  step.settings().ignore({"write_retries", "write_retry_delay"});

  sendRows(step, "mongo.write", settings, [&](StageBuilder &b) {
    Attr fields = Attr::list();
    std::vector<ir::Ref> values;
    bool hasMatchField = false;
    for (const Setting &field : step["mongo_fields"].all("mongo_field")) {
      Attr described = readDocumentField(field, modifies);
      hasMatchField |= described["matches"].flag();
      values.push_back(storedValue(b, b.field(field["incoming_field_name"]), described["isJson"].flag()));
      fields.add(described.set("type", typeName(b.typeOf(values.back()))));
    }
    if (values.empty() || (updates && !hasMatchField))
      step["mongo_fields"].error("missing-setting",
                                 values.empty() ? "writes no field" : "has no field to match by");
    settings.set("fields", fields);
    return values;
  });
}
KTRC_STEP(MongoDbOutput, lowerMongoOutput);

} // namespace ktrc::frontend
