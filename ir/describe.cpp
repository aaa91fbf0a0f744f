#include "ir/describe.h"

#include "ir/analysis.h"

#include <algorithm>

namespace ktrc::ir {

std::string_view spelling(Hop::When when) {
  return when == Hop::When::Always ? "always" : when == Hop::When::Success ? "success" : "failure";
}

static Attr describeStage(const Transformation &transformation, const Stage &stage) {
  std::vector<Ref> slots = slotsOf(stage);
  Attr bytesInState = Attr::list();
  for (Ref variable : stateOf(stage))
    if (holdsBytes(transformation.values.type(variable)))
      bytesInState.add(std::ranges::find(slots, variable) - slots.begin());
  Attr objectSlots = Attr::list();
  if (orderOf(stage) != Order::Parallel)
    for (size_t slot = 0; slot < slots.size(); ++slot)
      if (transformation.values.type(slots[slot]) == Type::Object)
        objectSlots.add(slot);
  return Attr::dict({{"order", static_cast<int>(orderOf(stage))},
                     {"slots", slots.size()},
                     {"bytesInState", bytesInState},
                     {"objectSlots", objectSlots},
                     {"finish", !stage.finish.empty()}});
}

static Attr describeNode(const Transformation &transformation, const Node &node) {
  Attr inputs = Attr::list(), outputs = Attr::list();
  for (const Input &input : node.inputs) {
    Attr streams = Attr::list();
    for (StreamId stream : input.streams)
      streams.add(indexOf(stream));
    inputs.add(std::move(streams));
  }
  for (StreamId stream : node.outputs) {
    Attr carried = Attr::list();
    const std::vector<Column> &columns = transformation.stream(stream).columns;
    for (size_t i = 0; i < columns.size(); ++i)
      if (const auto &from = columns[i].carriedFrom)
        carried.add(Attr::list({i, from->port, from->column}));
    outputs.add(Attr::dict({{"stream", indexOf(stream)}, {"carried", carried}}));
  }
  return Attr::dict({{"step", indexOf(node.step)},
                     {"kind", node.kind},
                     {"settings", node.isStage() ? describeStage(transformation, node.stage) : node.settings},
                     {"inputs", inputs},
                     {"outputs", outputs}});
}

static Attr describeTransformation(const Transformation &transformation) {
  Attr steps = Attr::list(), streams = Attr::list(), nodes = Attr::list();
  for (const Step &step : transformation.steps)
    steps.add(Attr::dict(
        {{"name", step.name}, {"copy", step.copy}, {"copies", step.copies}, {"partition", step.partition}}));
  for (const Stream &stream : transformation.streams) {
    Attr types = Attr::list();
    for (const Column &column : stream.columns)
      types.add(static_cast<int>(column.type));
    streams.add(std::move(types));
  }
  for (const Node &node : transformation.nodes)
    nodes.add(describeNode(transformation, node));
  return Attr::dict({{"steps", steps}, {"streams", streams}, {"nodes", nodes}});
}

static Attr describeJob(const Job &job) {
  Attr entries = Attr::list(), hops = Attr::list();
  for (const Entry &entry : job.entries)
    entries.add(Attr::dict({{"name", entry.name}, {"kind", entry.kind}, {"settings", entry.settings}}));
  for (const Hop &hop : job.hops)
    hops.add(Attr::dict({{"from", hop.from}, {"to", hop.to}, {"when", spelling(hop.when)}}));
  return Attr::dict({{"entries", entries}, {"hops", hops}});
}

Attr describe(const Module &module) {
  Attr documents = Attr::list();
  for (const Document &document : module.documents) {
    Attr description = Attr::dict({{"name", document.name}, {"settings", document.settings}});
    if (document.isJob)
      description.set("job", describeJob(document.job));
    else
      description.set("transformation", describeTransformation(document.transformation));
    documents.add(std::move(description));
  }
  return Attr::dict({{"settings", module.settings}, {"documents", documents}});
}

std::vector<std::string> requiredSymbols(const Module &module) {
  std::vector<std::string> symbols;
  auto add = [&](std::string symbol) {
    std::ranges::replace(symbol, '.', '_');
    symbols.push_back(std::move(symbol));
  };
  for (const Attr &symbol : module.settings["links"].items())
    add(symbol.text());
  for (const Document &document : module.documents) {
    for (const Entry &entry : document.job.entries)
      add("ktrc_entry_" + entry.kind);
    for (const Node &node : document.transformation.nodes)
      if (!node.isStage())
        add("ktrc_operator_" + node.kind);
  }
  std::ranges::sort(symbols);
  symbols.erase(std::unique(symbols.begin(), symbols.end()), symbols.end());
  return symbols;
}

} // namespace ktrc::ir
