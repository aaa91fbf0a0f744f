// User Defined Java Class: a class whose `processRow` reads and writes rows as it likes.
#include "frontend/java/class_stage.h"
#include "frontend/project.h"
#include "ir/analysis.h"

#include <fmt/core.h>

#include <algorithm>

namespace ktrc::frontend {

using janino::ClassStep;
using janino::Neighbour;
using janino::Trait;

static const janino::Class *readClasses(Step &step, janino::Program &program) {
  const janino::Class *main = nullptr;
  bool isSound = true;
  for (const Setting &definition : step["definitions"].all("definition")) {
    bool isStep = definition["class_type"].choice({"TRANSFORM_CLASS", "NORMAL_CLASS"}) == 0;
    isSound &= janino::reportingErrors([&] {
      const janino::Class &added =
          program.addClass(definition["class_name"].textOr("Processor"), definition["class_source"], isStep);
      main = isStep ? &added : main;
    });
  }
  if (isSound && !main)
    step["definitions"].error("java-error", "has no class of the type TRANSFORM_CLASS");
  return isSound && main && janino::reportingErrors([&] { program.resolve(); }) ? main : nullptr;
}

/// Gives the neighbours their tags. A step that no hop joins fails only if the class asks for it.
static void readTags(const std::vector<Setting> &entries, std::vector<Neighbour> &neighbours,
                     FunctionRef<void(const Setting &name)> addNeighbour = {}) {
  for (const Setting &entry : entries) {
    entry.ignore({"step_description"});
    std::string name = entry["step_name"].text(), tag = entry["step_tag"].text();
    auto isNamed = [&](const Neighbour &each) { return sameName(each.name, name); };
    if (addNeighbour && std::ranges::none_of(neighbours, isNamed))
      addNeighbour(entry["step_name"]);
    if (auto found = std::ranges::find_if(neighbours, isNamed); found != neighbours.end())
      found->tags.push_back(tag);
  }
}

static ClassStep readSettings(Step &step) {
  ClassStep settings;
  settings.clearsFields = step["clear_result_fields"].flag(true);
  for (const Setting &field : step["fields"].all("field")) {
    FieldMeta &meta = settings.results.emplace_back(
        step.newField(field["field_name"].text(), readType(field["field_type"])));
    meta.length = static_cast<int>(field["field_length"].integer(-1));
    meta.precision = static_cast<int>(field["field_precision"].integer(-1));
  }
  for (const Setting &parameter : step["usage_parameters"].all("usage_parameter")) {
    parameter.ignore({"parameter_description"});
    std::string tag = parameter["parameter_tag"].text(), value = parameter["parameter_value"].text();
    // The last of a tag wins, and an empty one does not count.
    if (!value.empty())
      settings.parameters.emplace(settings.parameters.begin(), tag, value);
  }
  readTags(step["info_steps"].all("info_step"), settings.infos, [&](const Setting &name) {
    if (std::ranges::any_of(step.sourceNames(),
                            [&](const std::string &each) { return sameName(each, name.text()); }))
      settings.infos.push_back({name.text(), {}, step.inputFrom(name)});
  });
  for (const std::string &name : step.targetNames())
    settings.targets.push_back({name});
  readTags(step["target_steps"].all("target_step"), settings.targets);
  settings.hasInput = step.hasInput();
  settings.input = step.input().layout;
  return settings;
}

/// The rows of the info steps and then those of the input, in the layout that ClassStep describes.
static Rows joinInputs(Step &step, const ClassStep &settings) {
  if (settings.infos.empty())
    return step.input();
  std::vector<Rows> parts = {step.input()};
  for (const Neighbour &info : settings.infos)
    parts.push_back(info.rows);
  Rows joined;
  for (size_t i = parts.size(); i-- > 0;) {
    Rows widened = step.map(i == 0 ? step.after(parts[0], joined) : parts[i], [&](StageBuilder &b) {
      b.row.fields = {{step.newField("", Type::Integer), b.integer(static_cast<int64_t>(i))}};
      for (size_t part = 0; part < parts.size(); ++part)
        for (size_t column = 0; const FieldMeta &meta : parts[part].layout)
          b.row.fields.push_back(part == i ? b.input.fields[column++]
                                           : Field{meta, b.null(meta.storedType())});
    });
    joined.layout = widened.layout;
    joined.streams.push_back(widened.streams.front());
  }
  return joined;
}

static void explain(Step &step, const ClassStep &settings, const janino::Facts &facts, bool isParallel,
                    const std::optional<std::pair<janino::Position, std::string>> &firstChange) {
  janino::Position where{settings.main->source, 0};
  std::string reason = "it changes an object that it keeps, counts rows or acts on the outside";
  if (facts.has(Trait::GathersInput)) {
    where = facts.traits.at(Trait::GathersInput);
    reason = "it may call getRow more than once at a time, for which its input is gathered in memory";
  } else if (!settings.hasInput) {
    reason = "it has no input";
  } else if (firstChange) {
    where = firstChange->first;
    reason = fmt::format("it keeps `{}` between rows", firstChange->second);
  }
  step.project().remark(step.name(), isParallel ? step.settings().location() : janino::locationOf(where),
                        isParallel ? "runs as native code, on all cores"
                                   : "runs as native code, on one thread, because " + reason);
}

static void lowerJavaClass(Step &step) {
  janino::Program program;
  janino::Facts facts;
  ClassStep settings = readSettings(step);
  settings.main = readClasses(step, program);
  step.hasErrorHop();
  Rows input = joinInputs(step, settings);

  std::vector<ir::Ref> sharedObjects;
  std::optional<std::pair<janino::Position, std::string>> firstChange;
  auto write = [&](StageBuilder &b) {
    janino::ClassStage stage(b, settings, program, facts);
    stage.write();
    sharedObjects = stage.compiler().sharedObjects;
    firstChange = stage.compiler().firstChange;
  };
  auto inspect = [&](const ir::Stage &stage, const ir::ValueTable &values) {
    if (janino::changesObjectsOf(stage, values, sharedObjects))
      facts.traits[Trait::ChangesSharedObjects] = {};
    bool isParallel = ir::orderOf(stage) == Order::Parallel && !facts.has(Trait::ChangesSharedObjects);
    if (step.copy() == 0)
      explain(step, settings, facts, isParallel, firstChange);
  };
  if (!settings.main || !janino::settle(step, input.layout, facts, write, inspect))
    return;

  Rows output = step.map(input, write);
  if (!facts.has(Trait::ChoosesTargets))
    return step.output(output);
  for (const Neighbour &target : settings.targets)
    for (const Setting &other : step.document().all("step"))
      if (other["name"].text() == target.name)
        step.outputTo(other["name"], {target.rows.streams, output.layout});
}
KTRC_STEP(UserDefinedJavaClass, lowerJavaClass);

} // namespace ktrc::frontend
