// The operator that sends a Kafka message for each row, through librdkafka.
#include "runtime/base/error.h"
#include "runtime/base/shared_library.h"
#include "runtime/network/row_sender.h"

#include <librdkafka/rdkafka.h>

#define KTRC_KAFKA(name) KTRC_SHARED(librdkafka, rd_kafka_##name)

namespace ktrc {
namespace {

SharedLibrary librdkafka("librdkafka.so.1");

template <class T>
using Owned = std::unique_ptr<T, void (*)(T *)>;

class Producer {
public:
  Producer(const Scope &scope, const NetworkSettings &settings)
      : scope(scope), topicName(settings.text("topic")) {
    Owned<rd_kafka_conf_t> configuration = configure(settings);
    char reason[512];
    producer = {KTRC_KAFKA(new)(RD_KAFKA_PRODUCER, configuration.get(), reason, sizeof reason),
                KTRC_KAFKA(destroy)};
    if (!producer)
      fail("cannot start the Kafka producer: {}", reason);
    // The producer has taken it over.
    std::ignore = configuration.release();
    topic = {KTRC_KAFKA(topic_new)(producer.get(), topicName.c_str(), nullptr), KTRC_KAFKA(topic_destroy)};
    if (!topic || topicName.empty())
      fail("'{}' is not the name of a Kafka topic", topicName);
  }

  void send(const Value *operands) {
    const Value &key = operands[0], &message = operands[1];
    char *bytes = message.isNull() ? nullptr : const_cast<char *>(message.size > 0 ? message.data : "");
    while (KTRC_KAFKA(produce)(topic.get(), RD_KAFKA_PARTITION_UA, RD_KAFKA_MSG_F_COPY, bytes, message.size,
                               key.size > 0 ? key.data : nullptr, key.size, this) != 0) {
      if (rd_kafka_resp_err_t error = KTRC_KAFKA(last_error)(); error != RD_KAFKA_RESP_ERR__QUEUE_FULL)
        failToSend(error);
      takeReports();
    }
    ++sent;
  }

  void flush() {
    while (confirmed < sent)
      takeReports();
  }

private:
  Owned<rd_kafka_conf_t> configure(const NetworkSettings &settings) {
    Owned<rd_kafka_conf_t> configuration(KTRC_KAFKA(conf_new)(), KTRC_KAFKA(conf_destroy));
    auto set = [&](const char *name, const std::string &value) {
      char reason[512];
      if (!value.empty() && KTRC_KAFKA(conf_set)(configuration.get(), name, value.c_str(), reason,
                                                 sizeof reason) != RD_KAFKA_CONF_OK)
        fail("cannot use the Kafka option {}: {}", name, reason);
    };
    if (settings.text("servers").empty())
      fail("the step names no Kafka server");
    set("bootstrap.servers", settings.text("servers"));
    set("client.id", settings.text("client"));
    // As in Java's client: the same partition for a key, the same patience, and a check of the broker's name.
    set("partitioner", "murmur2_random");
    set("message.timeout.ms", "120000");
    set("ssl.endpoint.identification.algorithm", "https");
    // A retry then cannot reorder messages.
    set("max.in.flight", "1");
    set("ssl.ca.location", settings.authoritiesFile());
    for (const std::string &name : settings["options"].keys())
      set(name.c_str(), NetworkSettings{settings["options"], settings.variables}.password(name));

    KTRC_KAFKA(conf_set_opaque)(configuration.get(), this);
    KTRC_KAFKA(conf_set_log_cb)(configuration.get(), nullptr);
    KTRC_KAFKA(conf_set_dr_msg_cb)(configuration.get(), noteDelivery);
    KTRC_KAFKA(conf_set_error_cb)(configuration.get(), noteTrouble);
    return configuration;
  }

  static void noteDelivery(rd_kafka_t *, const rd_kafka_message_t *message, void *opaque) {
    auto &self = *static_cast<Producer *>(opaque);
    if (!message->err)
      ++self.confirmed;
    else if (!self.failure)
      self.failure = message->err;
  }

  static void noteTrouble(rd_kafka_t *, int error, const char *reason, void *opaque) {
    if (error != RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN)
      static_cast<Producer *>(opaque)->trouble = reason;
  }

  void takeReports() {
    constexpr int millis = 100;
    KTRC_KAFKA(poll)(producer.get(), millis);
    if (failure)
      failToSend(failure);
    if (scope.isStopped())
      throw Error(fmt::format("stopped with {} messages unconfirmed", sent - confirmed), Severity::Fatal);
  }

  [[noreturn]] void failToSend(rd_kafka_resp_err_t error) const {
    fail("cannot send to the Kafka topic '{}', after {} confirmed messages: {}{}", topicName, confirmed,
         KTRC_KAFKA(err2str)(error), trouble.empty() ? "" : "; " + trouble);
  }

  const Scope &scope;
  std::string topicName;
  int64_t sent = 0;
  int64_t confirmed = 0;
  rd_kafka_resp_err_t failure = RD_KAFKA_RESP_ERR_NO_ERROR;
  /// What last went wrong with a connection, which explains a time-out.
  std::string trouble;
  Owned<rd_kafka_t> producer = {nullptr, nullptr};
  Owned<rd_kafka_topic_t> topic = {nullptr, nullptr};
};

} // namespace

KTRC_OPERATOR(kafka_send, RowSender<Producer>);

} // namespace ktrc
