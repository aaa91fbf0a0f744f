// Transformation executor and Job executor, which run a child for each group of rows.
#include "frontend/children.h"
#include "frontend/lowering/layout_text.h"
#include "frontend/lowering/values.h"
#include "frontend/steps/job/result_fields.h"
#include "frontend/steps/rows/row_state.h"
#include "frontend/steps/sources/declared_fields.h"
#include "runtime/job/children.h"

#include <algorithm>

namespace ktrc::frontend {
namespace {

class Executor {
public:
  Executor(Step &step, bool isJob) : step(step), isJob(isJob) {}

  void lower() {
    Project &project = step.project();
    size_t layoutCount = project.resultLayouts.size();
    Rows prepared = prepareRows();
    std::optional<ChildName> child =
        readChildName(step.settings(), isJob ? "job_name" : "trans_name", "directory_path", isJob);
    if (!child)
      return;
    settings.set("child", referToChild(project, *child))
        .set("groupSize", step["group_size"].text())
        .set("groupTime", step["group_time"].text());
    // Neither the child's input nor its result reaches whatever runs next.
    project.resultLayouts.resize(layoutCount);

    std::vector<Rows> outputs =
        step.addOperator("child.execute", describeOutputs(*child), {{prepared}}, layouts);
    for (size_t port = 0; port < outputs.size(); ++port)
      if (isServed(targetTags[port]))
        step.outputTo(step[targetTags[port]], outputs[port]);
    step.output({{}, isJob ? Layout() : step.input().layout});
  }

private:
  static constexpr std::string_view targetTags[] = {"execution_result_target_step", "result_rows_target_step",
                                                    "result_files_target_step"};

  /// Kettle passes over a target to which no hop leads.
  bool isServed(std::string_view tag) const {
    std::string target = step[tag].text();
    return std::ranges::any_of(step.targetNames(),
                               [&](const std::string &name) { return sameName(name, target); });
  }

  /// Each row tells whether the group field has changed, and then has each field's value and text.
  Rows prepareRows() {
    Rows passedOn;
    Rows prepared = step.map(step.input(), [&](StageBuilder &b) {
      if (!isJob && isServed("executors_output_step"))
        b.emitTo(passedOn, b.row);
      readParameters(b);
      ResultRow row(b);
      settings.set("fields", row.fields);
      Row sent;
      row.valuesAndTexts.insert(row.valuesAndTexts.begin(), groupChanges(b));
      for (ir::Ref value : row.valuesAndTexts)
        sent.fields.push_back({step.newField("", b.typeOf(value)), value});
      b.emitRow(sent);
    });
    if (!passedOn.streams.empty())
      step.outputTo(step["executors_output_step"], passedOn);
    return prepared;
  }

  ir::Ref groupChanges(StageBuilder &b) {
    std::string name = step.resolved(step["group_field"]);
    settings.set("groupsByField", !name.empty());
    std::optional<size_t> position = b.row.indexOf(name);
    if (!name.empty() && !position)
      step["group_field"].error("unknown-field", "reads field `" + name + "`, which its input lacks");
    if (name.empty() || !position)
      return b.boolean(false);
    Field field = materialize(b, b.row.fields[*position]);
    KeptRow kept(b, {{field}});
    Field previous = kept.get().fields.front();
    ir::Ref changes = b.both(b.call("value.is_present", {previous.value}),
                             [&] { return b.call("boolean.not", {equalFields(b, previous, field)}); });
    kept.set({{field}});
    return changes;
  }

  void readParameters(StageBuilder &b) {
    Attr parameters = Attr::list();
    for (const Setting &line : step["parameters"].all("variablemapping")) {
      Attr parameter = Attr::dict({{"name", line["variable"].text()}, {"value", line["input"].text()}});
      if (std::string field = line["field"].text(); !field.empty()) {
        // A transformation takes a missing field for an empty one.
        std::optional<size_t> position = isJob ? b.row.find(line["field"]) : b.row.indexOf(field);
        parameter.set("column", position ? static_cast<int64_t>(*position) : -1);
      }
      parameters.add(parameter);
      learnValue(step.project(), line["variable"], line["input"]);
    }
    settings.set("parameters", parameters).set("passAll", step["parameters"]["inherit_all_vars"].flag());
  }

  Attr describeOutputs(const ChildName &child) {
    struct Fact {
      std::string_view name;
      Type type;
      int length;
    };
    constexpr Type integer = Type::Integer;
    constexpr Fact facts[] = {
        {"time", integer, 15},          {"result", Type::Boolean, -1},      {"errors", integer, 9},
        {"lines_read", integer, 9},     {"lines_written", integer, 9},      {"lines_input", integer, 9},
        {"lines_output", integer, 9},   {"lines_rejected", integer, 9},     {"lines_updated", integer, 9},
        {"lines_deleted", integer, 9},  {"files_retrieved", integer, 9},    {"exit_status", integer, 3},
        {"log_text", Type::String, -1}, {"log_channelid", Type::String, 50}};
    Attr reported = Attr::list(), returned = Attr::list();
    for (const Fact &fact : facts) {
      std::string name = step["execution_" + std::string(fact.name) + "_field"].text();
      if (name.empty() || !isServed(targetTags[0]))
        continue;
      reported.add(fact.name);
      FieldMeta &meta = layouts[0].results.emplace_back(step.newField(name, fact.type));
      meta.length = fact.length;
      meta.precision = fact.length < 0 ? -1 : 0;
    }
    for (const Setting &field : step.settings().all("result_rows_field"))
      layouts[1].results.push_back(readDeclaredField(step, field));
    if (!isJob && isServed(targetTags[1]))
      adoptChildsFields(child);
    for (const FieldMeta &meta : layouts[1].results)
      returned.add(meta.name);
    if (std::string name = step["result_files_file_name_field"].text(); !name.empty())
      layouts[2].results.push_back(step.newField(isJob ? "filename" : name, Type::String));
    return settings.set("facts", reported)
        .set("returned", returned)
        .set("returnsRows", isServed(targetTags[1]));
  }

  /// A transformation's rows bring their own fields and masks, where those can be known.
  void adoptChildsFields(const ChildName &child) {
    Project &project = step.project();
    const Attr &index = settings["child"]["document"];
    std::optional<std::string> path;
    if (index.isSet())
      path = project.module.documents[index.integer()].settings["path"].text();
    else if (project.running)
      path = step.ask(child.where, "which file it runs",
                      [reference = settings["child"]](const Scope &scope, const Variables &variables) {
                        return findChild(scope, reference, variables).settings["path"].text();
                      });
    if (path && project.returnedLayouts[*path].isSet())
      layouts[1].results = readLayout(project.returnedLayouts[*path]);
  }

  Step &step;
  bool isJob;
  Attr settings;
  /// In the order of `targetTags`.
  std::vector<OperatorOutput> layouts{3};
};

void lowerTransExecutor(Step &step) { Executor(step, false).lower(); }
void lowerJobExecutor(Step &step) { Executor(step, true).lower(); }

} // namespace

KTRC_STEP(TransExecutor, lowerTransExecutor);
KTRC_STEP(JobExecutor, lowerJobExecutor);

} // namespace ktrc::frontend
