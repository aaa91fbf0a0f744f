// Mapping and Simple mapping, whose child is inlined, and the child's input and output steps.
#include "frontend/lowering/inlining.h"
#include "frontend/lowering/step_graph.h"
#include "frontend/steps/sources/declared_fields.h"

#include <fmt/core.h>

#include <algorithm>

namespace ktrc::frontend {
namespace {

/// An output's connector renames its `<parent>` to its `<child>` too, whatever the tags suggest.
struct Rename {
  Setting from;
  Setting to;
};

/// One of the ways in or out.
struct Path {
  /// The steps at both ends. Either may be empty, and a Simple mapping has neither.
  std::optional<Setting> source;
  std::optional<Setting> target;
  std::vector<Rename> renames;
  bool renamesBack = false;
};

std::vector<Path> readPaths(const Step &step, std::string_view side, bool isSimple) {
  std::vector<Path> paths;
  for (const Setting &mapping : step["mappings"][side].all("mapping")) {
    mapping.ignore({"main_path", "description"});
    auto named = [&](std::string_view tag) {
      return mapping[tag].text().empty() || isSimple ? std::nullopt : std::optional(mapping[tag]);
    };
    Path &path = paths.emplace_back(
        Path{named("input_step"), named("output_step"), {}, mapping["rename_on_output"].flag()});
    for (const Setting &connector : mapping.all("connector")) {
      connector.ignore();
      path.renames.push_back({connector["parent"], connector["child"]});
    }
  }
  // Old files have one path each way.
  for (const Setting &connector : step[side].all("connector")) {
    paths.resize(1);
    connector.ignore();
    Setting outer = connector["field"], inner = connector["mapping"];
    paths[0].renames.push_back(side == "input" ? Rename{outer, inner} : Rename{inner, outer});
  }
  return paths;
}

std::vector<std::string> stepsOfKind(const Setting &root, std::string_view kind) {
  std::vector<std::string> names;
  for (const Setting &step : root.all("step")) {
    std::string name = step["name"].text();
    bool hasHop = false, hasEnabledHop = false;
    for (const Setting &hop : root["order"].all("hop"))
      if (sameName(hop["from"].text(), name) || sameName(hop["to"].text(), name)) {
        hasHop = true;
        hasEnabledHop |= hop["enabled"].flag(true);
      }
    if (sameName(step["type"].text(), kind) && hasHop == hasEnabledHop)
      names.push_back(name);
  }
  return names;
}

/// The child's step that the setting names, or else its only one of the kind.
std::string chooseStep(const Step &step, const Setting &root, std::string_view kind,
                       const std::optional<Setting> &named) {
  std::vector<std::string> names = stepsOfKind(root, kind);
  for (const std::string &name : names)
    if (named && sameName(name, named->text()))
      return name;
  if (names.size() == 1 && (!named || kind == "MappingOutput"))
    return names.front();
  if (named)
    named->error("unknown-step", fmt::format("names `{}`, which is no {} step of its child{}", named->text(),
                                             kind, didYouMean(named->text(), names)));
  else
    step["mappings"].error("unknown-step",
                           fmt::format("needs one {} step in its child, which has {}", kind, names.size()));
  return {};
}

void feed(Step &step, const Setting &root, std::vector<Path> paths, Inlining &inlining) {
  // Named hops are claimed first; the rest go the way that names none.
  std::ranges::stable_partition(paths, [](const Path &path) { return path.source.has_value(); });
  if (paths.empty() || paths.back().source)
    paths.emplace_back();
  for (const Path &path : paths) {
    if (!path.source && !step.hasInput())
      continue;
    Rows rows = path.source ? step.inputFrom(*path.source) : step.input();
    for (const Rename &rename : path.renames)
      if (std::optional<size_t> position = findField(rows.layout, rename.from))
        rows.layout[*position].name = rename.to.text();
    std::string target = chooseStep(step, root, "MappingInput", path.target);
    auto [fed, isFirst] = inlining.inputs.try_emplace(target, rows);
    if (isFirst)
      continue;
    if (!std::ranges::equal(fed->second.layout, rows.layout, {}, &FieldMeta::storedType,
                            &FieldMeta::storedType))
      step["mappings"].error("layout-mismatch",
                             fmt::format("sends rows of different fields to `{}`", target));
    fed->second.streams.insert(fed->second.streams.end(), rows.streams.begin(), rows.streams.end());
  }
}

void renameIfThere(Layout &layout, const Setting &from, const Setting &to) {
  if (std::optional<size_t> position = indexOfField(layout, from.text()))
    layout[*position].name = to.text();
}

void lowerMappingOf(Step &step, bool isSimple) {
  step.settings().ignore({"allow_multiple_input", "allow_multiple_output"});
  std::vector<Path> inputs = readPaths(step, "input", isSimple),
                    outputs = readPaths(step, "output", isSimple);
  Setting parameters = step["mappings"]["parameters"];
  Inlining inlining{.passAll = parameters["inherit_all_vars"].flag(!step["mappings"].exists())};
  for (const Setting &line : parameters.all("variablemapping")) {
    inlining.given.add(Attr::dict({{"name", line["variable"].text()}, {"value", line["input"].text()}}));
    learnValue(step.project(), line["variable"], line["input"]);
  }
  std::optional<ChildName> child = readChildName(step.settings(), "trans_name", "directory_path", false);
  std::optional<Setting> root = child ? openTransformation(step, *child) : std::nullopt;
  if (!root)
    return;

  feed(step, *root, inputs, inlining);
  if (outputs.empty() && !step.targetNames().empty())
    outputs.emplace_back();
  std::vector<std::string> sources;
  for (const Path &path : outputs)
    inlining.outputs[sources.emplace_back(chooseStep(step, *root, "MappingOutput", path.source))];
  inlineTransformation(step, *root, inlining);

  for (size_t i = 0; i < outputs.size(); ++i) {
    Rows rows = inlining.outputs[sources[i]].value_or(Rows());
    for (const Path &input : inputs)
      for (const Rename &rename : input.renames)
        if (input.renamesBack)
          renameIfThere(rows.layout, rename.to, rename.from);
    for (const Rename &rename : outputs[i].renames)
      renameIfThere(rows.layout, rename.from, rename.to);
    if (outputs[i].target)
      step.outputTo(*outputs[i].target, rows);
    else
      step.output(rows);
  }
}

void lowerMapping(Step &step) { lowerMappingOf(step, false); }
void lowerSimpleMapping(Step &step) { lowerMappingOf(step, true); }

/// Where no rows come, the fields that the step declares stand in.
bool outputsDeclaredFields(Step &step) {
  step["fields"].ignore();
  if (step.hasInput())
    return false;
  Layout layout;
  for (const Setting &field : namedFields(step))
    layout.push_back(readDeclaredField(step, field));
  step.output({{}, layout});
  return true;
}

void lowerInjector(Step &step) {
  if (!outputsDeclaredFields(step))
    step.output(step.input());
}

void lowerMappingInput(Step &step) {
  // A caller passes on more fields than are declared. On its own, the child gets no rows at all.
  if (Project &project = step.project(); !project.running && !step.stepGraph().inlining) {
    project.lowering->trustsDeclaredFields = true;
    if (!project.lowering->usesHints)
      step.ask(step["type"], "the fields of its caller",
               [](const Scope &, const Variables &) { return std::string(); });
  }
  if (outputsDeclaredFields(step))
    return;
  step.transform([&](StageBuilder &b) {
    Row chosen;
    for (const Setting &field : namedFields(step))
      chosen.fields.push_back(b.field(field["name"]));
    if (!step["fields"]["select_unspecified"].flag())
      return;
    std::erase_if(b.row.fields,
                  [&](const Field &field) { return chosen.indexOf(field.meta.name).has_value(); });
    std::ranges::stable_sort(b.row.fields, {}, [](const Field &field) -> auto & { return field.meta.name; });
    b.row.fields.insert(b.row.fields.begin(), chosen.fields.begin(), chosen.fields.end());
  });
}

void lowerMappingOutput(Step &step) {
  // Old files list fields here, which Kettle no longer reads.
  step["fields"].ignore();
  step.output(step.input());
}

} // namespace

KTRC_STEP(Mapping, lowerMapping);
KTRC_STEP(SimpleMapping, lowerSimpleMapping);
KTRC_STEP(MappingInput, lowerMappingInput);
KTRC_STEP(MappingOutput, lowerMappingOutput);
KTRC_STEP(Injector, lowerInjector);

} // namespace ktrc::frontend
