// Step: how rows arrive and leave. This is where hops are merged, copied, distributed and counted.
#include "frontend/lowering/inlining.h"
#include "frontend/lowering/partitions.h"
#include "frontend/lowering/preview.h"
#include "frontend/lowering/step_state.h"
#include "frontend/lowering/values.h"

#include <fmt/core.h>

#include <algorithm>

namespace ktrc::frontend {

/// The rows that the caller of an inlined transformation sends to the step, if any.
static const Rows *rowsFromCaller(const StepGraph &graph, const std::string &step) {
  return graph.inlining && graph.inlining->inputs.contains(step) ? &graph.inlining->inputs.at(step) : nullptr;
}

bool Step::hasInput() const {
  return graph.vertices[position].incoming.size() > state->claimedHops.size() ||
         rowsFromCaller(graph, name());
}

bool Step::inputIsUnknown() const { return !graph.inputIsKnown(position); }

std::vector<std::string> Step::sourceNames() const {
  std::vector<std::string> names;
  for (size_t hop : graph.vertices[position].incoming)
    names.push_back(graph.vertices[graph.hops[hop].from].name);
  return names;
}

std::vector<std::string> Step::targetNames() const {
  std::vector<std::string> names;
  for (size_t hop : graph.vertices[position].outgoing)
    if (!graph.hops[hop].isErrorHop)
      names.push_back(graph.vertices[graph.hops[hop].to].name);
  return names;
}

bool Step::hasErrorHop() const {
  state->servesErrorHop = true;
  return graph.vertices[position].errorHandling.has_value();
}

std::string describeMismatch(const Layout &first, const Layout &second) {
  if (first.size() != second.size())
    return fmt::format("they have {} and {} fields", first.size(), second.size());
  for (size_t i = 0; i < first.size(); ++i)
    if (first[i].type != second[i].type)
      return fmt::format("field {} is the {} `{}` in one and the {} `{}` in the other", i + 1,
                         kettleTypeName(first[i].type), first[i].name, kettleTypeName(second[i].type),
                         second[i].name);
  return {};
}

static bool checkAlike(const StepGraph &graph, const StepGraph::Hop &first, const StepGraph::Hop &hop) {
  std::string mismatch = describeMismatch(first.layout, hop.layout);
  if (!mismatch.empty())
    hop.setting["from"].error("layout-mismatch", fmt::format("merges the rows of `{}` and `{}`, but {}",
                                                             graph.vertices[first.from].name,
                                                             graph.vertices[hop.from].name, mismatch));
  return mismatch.empty();
}

std::vector<Rows> storedAlike(Step &step, std::vector<Rows> inputs) {
  bool lazinessDiffers = std::ranges::any_of(inputs, [&](const Rows &rows) {
    return !std::ranges::equal(inputs.front().layout, rows.layout, {}, &FieldMeta::lazySource,
                               &FieldMeta::lazySource);
  });
  if (lazinessDiffers)
    for (Rows &rows : inputs)
      rows = step.map(rows, [](StageBuilder &b) {
        for (Field &field : b.row.fields)
          field = materialize(b, field);
      });
  return inputs;
}

Rows Step::receive(const std::vector<size_t> &hops) {
  if (hops.empty())
    return {};
  const StepGraph::Hop &first = graph.hops[hops.front()];
  std::vector<Rows> inputs;
  for (size_t other : hops) {
    const StepGraph::Hop &hop = graph.hops[other];
    if (!checkAlike(graph, first, hop))
      return {{}, first.layout};
    inputs.push_back({hop.streams[copyNumber], hop.layout});
  }
  std::optional<Rows> merged;
  for (const Rows &rows : storedAlike(*this, inputs))
    gather(merged, rows);
  return map(*merged, [](StageBuilder &b) { b.count(Counter::Read); });
}

Rows Step::input() {
  if (!state->input) {
    std::vector<size_t> hops = graph.vertices[position].incoming;
    std::erase_if(hops, [&](size_t hop) { return std::ranges::count(state->claimedHops, hop) > 0; });
    const Rows *given = rowsFromCaller(graph, name());
    if (!hops.empty() || !given)
      state->input = receive(hops);
    if (given && state->input && !describeMismatch(state->input->layout, given->layout).empty())
      settings()["name"].error("layout-mismatch", "gets other fields from its caller than from its hops");
    else if (given)
      gather(state->input, map(copyNumber == 0 ? *given : Rows{{}, given->layout},
                               [](StageBuilder &b) { b.count(Counter::Read); }));
  }
  return *state->input;
}

std::vector<Rows> Step::separateInputs() {
  std::vector<Rows> inputs;
  const std::vector<size_t> &hops = graph.vertices[position].incoming;
  for (size_t incoming : hops) {
    const StepGraph::Hop &hop = graph.hops[incoming];
    if (!checkAlike(graph, graph.hops[hops.front()], hop))
      continue;
    Rows all{hop.streams[copyNumber], hop.layout};
    if (all.streams.empty())
      inputs.push_back(all);
    for (ir::StreamId stream : all.streams)
      inputs.push_back(map({{stream}, hop.layout}, [](StageBuilder &b) { b.count(Counter::Read); }));
  }
  return storedAlike(*this, inputs);
}

Rows Step::inputFrom(const Setting &source) {
  std::string sourceName = source.text();
  for (size_t hop : graph.vertices[position].incoming)
    if (sameName(graph.vertices[graph.hops[hop].from].name, sourceName)) {
      state->claimedHops.push_back(hop);
      return receive({hop});
    }
  source.error("missing-hop", fmt::format("reads from `{}`, but no enabled hop comes from there{}",
                                          sourceName, didYouMean(sourceName, sourceNames())));
  return {};
}

void Step::output(const Rows &rows) { gather(state->output, rows); }

void Step::outputTo(const Setting &target, const Rows &rows) {
  std::string targetName = target.text();
  for (size_t hop : graph.vertices[position].outgoing)
    if (!graph.hops[hop].isErrorHop && sameName(graph.vertices[graph.hops[hop].to].name, targetName))
      return gather(state->targeted[hop], rows);
  target.error("missing-hop", fmt::format("sends rows to `{}`, but no enabled hop leads there{}", targetName,
                                          didYouMean(targetName, targetNames())));
}

void Step::send(const Rows &rows, const std::vector<size_t> &allHops, bool distribute, bool counted) {
  std::vector<size_t> hops;
  for (size_t outgoing : allHops) {
    StepGraph::Hop &hop = graph.hops[outgoing];
    if (repartitions(graph.vertices[position], graph.vertices[hop.to]))
      sendToPartitions(*this, rows, graph.vertices[hop.to], hop, counted);
    else
      hops.push_back(outgoing);
  }
  if (hops.empty() && !allHops.empty())
    return;

  // Kettle's row sets: copies pair off when both steps have as many, and otherwise each feeds all.
  std::vector<std::vector<ir::StreamId> *> rowSets;
  for (size_t outgoing : hops) {
    StepGraph::Hop &hop = graph.hops[outgoing];
    hop.layout = rows.layout;
    for (size_t copy = 0; copy < hop.streams.size(); ++copy)
      if (hop.streams.size() != copies() || copy == copyNumber)
        rowSets.push_back(&hop.streams[copy]);
  }
  if (rows.streams.empty())
    return;

  std::vector<Rows> sent(std::max<size_t>(rowSets.size(), 1));
  map(rows, [&](StageBuilder &b) {
    auto sendTo = [&](size_t rowSet) {
      if (counted)
        b.count(Counter::Written);
      b.emitTo(sent[rowSet], b.row);
    };
    if (!distribute || sent.size() == 1) {
      for (size_t i = 0; i < sent.size(); ++i)
        sendTo(i);
      return;
    }
    ir::Ref next = b.state([&] { return b.integer(0); });
    ir::Ref turn = b.get(next);
    for (size_t i = 0; i < sent.size(); ++i)
      b.when(b.call("integer.equal", {turn, b.integer(static_cast<int64_t>(i))}), [&] {
        b.set(next, b.integer(static_cast<int64_t>((i + 1) % sent.size())));
        sendTo(i);
      });
  });
  for (size_t i = 0; i < rowSets.size(); ++i)
    rowSets[i]->push_back(sent[i].streams.front());
}

void Step::finish() {
  const StepGraph::Vertex &vertex = graph.vertices[position];
  std::vector<size_t> mainHops;
  for (size_t hop : vertex.outgoing) {
    if (!graph.hops[hop].isErrorHop) {
      if (!state->targeted.contains(hop))
        mainHops.push_back(hop);
      continue;
    }
    if (!state->servesErrorHop)
      (*vertex.errorHandling)["source_step"].unsupported("an error hop");
    // Even where no row can be rejected, the steps behind the hop need its fields.
    if (!state->rejected)
      map({{}, state->input.value_or(Rows()).layout}, [](StageBuilder &b) {
        ir::Ref nothing = b.null(Type::String);
        b.reject(b.input, {b.integer(0), nothing, nothing, nothing});
      });
    send(*state->rejected, {hop}, true, false);
  }
  for (const auto &[hop, rows] : state->targeted)
    send(tapForPreview(*this, *rows), {hop}, true, true);
  Rows none{{},
            state->targeted.empty() ? state->input.value_or(Rows()).layout
                                    : state->targeted.begin()->second->layout};
  Rows output = tapForPreview(*this, state->output.value_or(none));
  if (graph.inlining && graph.inlining->outputs.contains(name())) {
    Rows forCaller;
    output = map(output, [&](StageBuilder &b) {
      b.emitTo(forCaller, b.row);
      if (!mainHops.empty())
        return b.emitRow();
      b.count(Counter::Written);
    });
    gather(graph.inlining->outputs[name()], forCaller);
  }
  send(output, mainHops, vertex.distributes, true);
}

} // namespace ktrc::frontend
