// An operator that sends its operands to a server, and passes rows on only once the server has confirmed
// them. The client has `send(const Value *operands)`, which may buffer, and `flush()`.
#pragma once

#include "runtime/engine/operator.h"
#include "runtime/network/network_settings.h"

namespace ktrc {

template <class Client>
class RowSender final : public Operator {
public:
  using Operator::Operator;

  void open() override { client.emplace(*step.scope, NetworkSettings{settings, step.variables}); }
  Order order() const override { return Order::Exclusive; }

  void consume(Work &work, size_t port, const Batch &rows) override {
    for (size_t i = 0; i < rows.size; ++i) {
      work.context.origin = rows.origins[i];
      client->send(rows.row(i));
    }
    client->flush();
    work.count(Counter::Output, rows.size);
    for (size_t i = 0; i < rows.size; ++i)
      carry(work.output().append(rows.origins[i]), 0, rows.row(i), port);
  }

  void close(Outcome) override { client.reset(); }

private:
  std::optional<Client> client;
};

} // namespace ktrc
