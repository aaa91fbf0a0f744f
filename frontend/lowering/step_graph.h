// A transformation's steps and hops, and the rows that lowering has put on each hop so far.
#pragma once

#include "frontend/binding.h"
#include "frontend/lowering/stage_builder.h"

namespace ktrc::frontend {

class Project;
struct Inlining;

class StepGraph {
public:
  struct Hop {
    size_t from;
    size_t to;
    Setting setting;
    bool isErrorHop = false;
    /// By copy of the target.
    std::vector<std::vector<ir::StreamId>> streams;
    Layout layout;
    /// False when an error upstream hides the fields.
    bool layoutIsKnown = false;
  };

  struct Vertex {
    std::string name;
    Setting setting;
    /// The `<error>` element, if the step has an error hop.
    std::optional<Setting> errorHandling;
    uint32_t copies = 1;
    /// Of the copies lowered so far.
    std::vector<ir::StepId> ids;
    /// A partitioned step has a copy for each name.
    std::vector<std::string> partitions;
    /// The field that chooses a row's partition. Without one, every partition gets every row.
    std::optional<Setting> partitionField;
    bool distributes = true;
    bool runs = false;
    /// Positions in `hops`, in the file's order.
    std::vector<size_t> incoming;
    std::vector<size_t> outgoing;
  };

  /// Reads the steps that can run, and the enabled hops.
  StepGraph(Project &project, const Setting &root, ir::Transformation &transformation, Inlining *inlining);

  /// The steps that run, each after those that feed it. Reports cycles.
  std::vector<size_t> loweringOrder() const;
  std::optional<size_t> find(std::string_view name) const;
  /// Whether all the fields that reach the step are known.
  bool inputIsKnown(size_t position) const;

  /// These serve Step's functions of the same names.
  std::string resolved(const ir::Step &step, const Setting &setting) const;
  std::optional<std::string> ask(const ir::Step &step, const Setting &where, std::string_view unknown,
                                 Question question) const;

  /// Makes the latest node, of the step at `position`, wait for a step that may not have been lowered yet.
  void addWait(size_t position, const Setting &stepName, int64_t copy);
  /// Marks those nodes, for the steps lowered so far.
  void resolveWaits();

  Project &project;
  Setting root;
  ir::Transformation &transformation;
  /// Null unless this transformation is lowered inside another.
  Inlining *inlining;
  std::vector<Vertex> vertices;
  std::vector<Hop> hops;

private:
  struct Wait {
    size_t node;
    size_t waiter;
    size_t awaited;
    size_t copy;
  };

  /// Whether `later` can finish only after `earlier` has passed its rows on.
  bool dependsOn(size_t later, size_t earlier) const;
  void readPartitioning(Vertex &vertex) const;
  void readHop(const Setting &hop);
  void readErrorHandling(const Setting &error);
  void readCommonSettings(Vertex &vertex) const;

  std::vector<Wait> waits;
};

/// Whether the step runs SQL as it initialises, which the queries of other steps may depend on.
bool runsScriptAtStart(const StepGraph::Vertex &vertex);

} // namespace ktrc::frontend
