#include "ir/passes/passes.h"
#include "runtime/base/error.h"

#include <algorithm>

namespace ktrc::ir {
namespace {

using NodeList = std::vector<size_t>;

/// The engine drains nodes in order, and a drained node's rows flow until an operator holds them. So an input
/// is late enough if all nodes whose rows can flow to it follow the nodes that it awaits.
class Scheduler {
public:
  explicit Scheduler(Transformation &transformation)
      : transformation(transformation), nodes(transformation.nodes), earlier(nodes.size()),
        producerOf(transformation.streams.size()) {
    for (size_t node = 0; node < nodes.size(); ++node)
      for (StreamId output : nodes[node].outputs)
        producerOf[indexOf(output)] = node;
  }

  void run() {
    // What holds with or without buffers comes first, so that no choice made for one wait defeats another.
    std::vector<Wait> waits;
    for (size_t node = 0; node < nodes.size(); ++node)
      for (size_t port = 0; port < nodes[node].inputs.size(); ++port) {
        Input &input = nodes[node].inputs[port];
        append(earlier[node], producersOf(input.streams));
        if (NodeList awaited = takeAwaited(input); !awaited.empty()) {
          append(earlier[node], awaited);
          waits.push_back({node, port, std::move(awaited)});
        }
      }
    for (const Wait &wait : waits)
      satisfy(wait);

    NodeList all(nodes.size());
    std::ranges::generate(all, [next = size_t{0}]() mutable { return next++; });
    std::vector<Node> ordered;
    for (size_t node : withAllEarlier(all))
      ordered.push_back(std::move(nodes[node]));
    nodes = std::move(ordered);
  }

private:
  struct Wait {
    size_t node;
    size_t port;
    NodeList awaited;
  };

  static void append(NodeList &list, const NodeList &more) {
    for (size_t node : more)
      if (std::ranges::count(list, node) == 0)
        list.push_back(node);
  }

  NodeList producersOf(const std::vector<StreamId> &streams) const {
    NodeList producers;
    for (StreamId stream : streams)
      producers.push_back(producerOf[indexOf(stream)]);
    return producers;
  }

  NodeList takeAwaited(Input &input) {
    NodeList awaited = producersOf(std::exchange(input.afterStreams, {}));
    for (StepId step : std::exchange(input.afterSteps, {}))
      for (size_t node = 0; node < nodes.size(); ++node)
        if (nodes[node].step == step) {
          awaited.push_back(node);
          if (!nodes[node].isStage())
            nodes[node].settings.set("awaited", true);
        }
    return awaited;
  }

  /// The nodes and all that must precede them, in an order that allows for that and otherwise changes little.
  NodeList withAllEarlier(const NodeList &roots) const {
    NodeList order;
    std::vector<bool> isSeen(nodes.size());
    auto visit = [&](auto &self, NodeList list) -> void {
      std::ranges::sort(list);
      for (size_t node : list)
        if (!isSeen[node]) {
          isSeen[node] = true;
          self(self, earlier[node]);
          order.push_back(node);
        }
    };
    visit(visit, roots);
    return order;
  }

  NodeList feedersOf(const Input &input) const {
    NodeList feeders = producersOf(input.streams);
    for (size_t i = 0; i < feeders.size(); ++i)
      for (const Input &upstream : nodes[feeders[i]].inputs)
        if (!upstream.isHeld)
          append(feeders, producersOf(upstream.streams));
    return feeders;
  }

  void satisfy(const Wait &wait) {
    NodeList before = withAllEarlier(wait.awaited), feeders = feedersOf(nodes[wait.node].inputs[wait.port]);
    if (std::ranges::count(before, wait.node) > 0)
      fail("step `{}` waits for rows that come only after it",
           transformation.steps[indexOf(nodes[wait.node].step)].name);
    if (std::ranges::find_first_of(feeders, before) != feeders.end())
      feeders = {insertBuffer(wait)};
    for (size_t feeder : feeders)
      append(earlier[feeder], wait.awaited);
  }

  size_t insertBuffer(const Wait &wait) {
    std::vector<StreamId> &streams = nodes[wait.node].inputs[wait.port].streams;
    std::vector<Column> columns = transformation.stream(streams.front()).columns;
    for (uint32_t i = 0; i < columns.size(); ++i)
      columns[i].carriedFrom = {0, i};
    StreamId output = transformation.addStream(std::move(columns));
    size_t buffer = nodes.size();
    producerOf.push_back(buffer);
    earlier.push_back(producersOf(streams));
    earlier[wait.node].push_back(buffer);
    nodes.push_back({.step = nodes[wait.node].step,
                     .inputs = {{.streams = std::exchange(streams, {output}), .isHeld = true}},
                     .outputs = {output},
                     .kind = "rows.buffer",
                     .settings = Attr::dict({})});
    return buffer;
  }

  Transformation &transformation;
  std::vector<Node> &nodes;
  /// By node, those that must be drained before it.
  std::vector<NodeList> earlier;
  std::vector<size_t> producerOf;
};

} // namespace

void schedule(Transformation &transformation) { Scheduler(transformation).run(); }

} // namespace ktrc::ir
