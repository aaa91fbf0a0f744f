// Kafka producer.
#include "frontend/lowering/values.h"
#include "frontend/network/servers.h"
#include "frontend/project.h"
#include "frontend/source/attributes.h"
#include "frontend/steps/network/send_rows.h"
#include "ir/linking.h"
#include "runtime/base/variables.h"

namespace ktrc::frontend {

static Attr readOptions(const Setting &list) {
  Attr options = Attr::dict({});
  for (const Setting &option : list.all("option")) {
    std::string name = attributeOf(option, "property"), value = attributeOf(option, "value");
    if (value.empty() || value == "Encrypted ")
      continue;
    // These are reported at the list, so that the message does not show the value.
    if (name.starts_with("ssl.truststore.") || name == "sasl.jaas.config")
      list.unsupported("the option " + name + " of Java's Kafka client");
    else if ((name.ends_with("password") || name.ends_with("secret")) && !Variables::hasReferences(value))
      list.error("literal-password", "holds a password in the option " + name + "; put it in a variable");
    else
      options.set(name, value);
  }
  return options;
}

static ir::Ref readBytes(StageBuilder &b, const Setting &name) {
  if (name.text().empty())
    return b.null(Type::String);
  Field field = materialize(b, b.field(name));
  if (field.meta.storedType() != Type::String && field.meta.type != Type::Binary)
    name.unsupported("a key or message that is neither a String nor Binary");
  return field.value;
}

static void lowerKafkaProducer(Step &step) {
  ir::requireSharedLibrary(step.project().module, "librdkafka.so.1");
  if (step["connectionType"].choice({"DIRECT", "CLUSTER"}) == 1)
    step["connectionType"].unsupported("a named cluster");
  step["clusterName"].ignore();
  if (step["messageField"].text().empty())
    step["messageField"].error("missing-setting", "names no field for the message");
  Attr settings = Attr::dict({{"options", readOptions(step["advancedConfig"])}});
  copyTexts(step.settings(),
            {{"servers", "directBootstrapServers"}, {"client", "clientId"}, {"topic", "topic"}}, settings);
  sendRows(step, "kafka.send", settings, [&](StageBuilder &b) {
    return std::vector{readBytes(b, step["keyField"]), readBytes(b, step["messageField"])};
  });
}
KTRC_STEP(KafkaProducerOutput, lowerKafkaProducer);

} // namespace ktrc::frontend
