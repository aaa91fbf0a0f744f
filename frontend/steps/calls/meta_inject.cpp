// ETL metadata injection. Its transformation is late-bound: the steps that supply the metadata run first,
// then the template is edited and inlined, so that the steps after it see the fields that it really gives.
#include "frontend/child_search.h"
#include "frontend/lowering/inlining.h"
#include "frontend/lowering/lower_transformation.h"
#include "frontend/lowering/value_text.h"
#include "frontend/sources.h"
#include "frontend/steps/calls/template_editor.h"
#include "runtime/base/error.h"

#include <fmt/core.h>

#include <algorithm>

namespace ktrc::frontend {
namespace {

std::optional<Setting> findStep(const Setting &root, const Setting &name) {
  std::vector<std::string> names;
  for (const Setting &step : root.all("step"))
    if (sameName(names.emplace_back(step["name"].text()), name.text()))
      return step;
  name.error("unknown-step", fmt::format("names `{}`, which is no step of its template{}", name.text(),
                                         didYouMean(name.text(), names)));
  return std::nullopt;
}

std::optional<Injection> readTarget(const Setting &root, const Setting &mapping) {
  std::optional<Setting> target = findStep(root, mapping["target_step_name"]);
  if (!target)
    return std::nullopt;
  Setting name = mapping["target_attribute_key"];
  std::string kind = (*target)["type"].text();
  if (std::optional<InjectionKey> key = findInjectionKey(kind, name.text()))
    return Injection{(*target)["name"].text(), *key};
  name.error("unsupported-injection",
             fmt::format("injects `{}` into a step of type {}, which ktrc does not support{}", name.text(),
                         kind, didYouMean(name.text(), injectionKeysOf(kind))));
  return std::nullopt;
}

class MetaInject {
public:
  explicit MetaInject(Step &step) : step(step), mappings(step["mappings"].all("mapping")) {}

  void lower() {
    // Whether a key is a list's is a fact of the key, and the output's fields are the template's own.
    step.settings().ignore({"mappings", "source_output_fields", "stream_source_step", "stream_target_step",
                            "source_step", "no_execution"});
    Project &project = step.project();
    std::string targetFile = step["target_file"].text();
    std::optional<ChildName> child = readChildName(step.settings(), "trans_name", "directory_path", false);
    std::optional<Setting> root = child ? openTransformation(step, *child) : std::nullopt;
    if (project.search && !targetFile.empty())
      project.search->learnGenerated(targetFile);
    if (!root)
      return;
    for (const Setting &mapping : mappings)
      injections.push_back(readTarget(*root, mapping).value_or(Injection()));
    // A template may inject itself, by way of others.
    if (project.search && std::ranges::count(project.lowering->files, pathOf(*root)) == 1) {
      checkStepKinds(project, *root);
      project.survey(*root);
    }
    if (!readValues())
      return;

    std::string text;
    try {
      text = inject(root->location().file->text, injections);
    } catch (const Error &error) {
      return step["mappings"].error("bad-setting", "cannot inject its values: " + error.message);
    }
    if (!targetFile.empty())
      step.map(step.singleRow(), [&](StageBuilder &b) {
        b.call("file.store", {b.call("file.local_path", {b.expanded(targetFile)}), b.string(text)});
      });
    if (step["no_execution"].flag())
      return;
    if (std::optional<Setting> injected = project.sources->parse(root->location().file->path, text))
      run(*injected);
  }

private:
  bool streams() const {
    return !step["stream_source_step"].text().empty() && !step["stream_target_step"].text().empty();
  }

  static ir::Ref injectedText(StageBuilder &b, const Field &field, const InjectionKey &key) {
    bool isPlain = key.kind != InjectionKey::Kind::Text && isNumeric(field.meta.type);
    return isPlain ? javaText(b, materialize(b, field)) : valueAs(b, field, Type::String);
  }

  /// Each source step gives a table with a column for each mapping that names it.
  bool readValues() {
    std::vector<Rows> tables;
    std::vector<std::vector<size_t>> columns;
    std::vector<std::string> seen;
    for (size_t first = 0; first < mappings.size(); ++first) {
      Setting source = mappings[first]["source_step"];
      if (source.text().empty()) {
        injections[first].isConstant = true;
        injections[first].values = {mappings[first]["source_field"].text()};
        continue;
      }
      auto isSource = [&](const std::string &name) { return sameName(name, source.text()); };
      if (std::ranges::any_of(seen, isSource))
        continue;
      seen.push_back(source.text());
      std::vector<size_t> &served = columns.emplace_back();
      tables.push_back(step.map(step.inputFrom(source), [&](StageBuilder &b) {
        Row texts;
        for (size_t i = first; i < mappings.size(); ++i)
          if (isSource(mappings[i]["source_step"].text())) {
            served.push_back(i);
            texts.fields.push_back(
                {{}, injectedText(b, b.field(mappings[i]["source_field"]), injections[i].key)});
          }
        b.emitRow(texts);
      }));
    }
    std::optional<Attr> answer = readRowsNow(step, step["type"], "the metadata to inject", tables);
    for (size_t table = 0; answer && table < tables.size(); ++table)
      for (const Attr &row : answer->items()[table].items())
        for (size_t column = 0; column < columns[table].size(); ++column)
          injections[columns[table][column]].values.push_back(row.items()[column].text());
    return answer.has_value();
  }

  void run(const Setting &root) {
    Inlining inlining;
    if (std::optional<Setting> target = streams() ? findStep(root, step["stream_target_step"]) : std::nullopt)
      inlining.inputs[(*target)["name"].text()] = step.inputFrom(step["stream_source_step"]);
    if (std::optional<Setting> source =
            step["source_step"].text().empty() ? std::nullopt : findStep(root, step["source_step"]))
      inlining.outputs[(*source)["name"].text()];
    inlineTransformation(step, root, inlining);
    for (const auto &[name, rows] : inlining.outputs)
      step.output(rows.value_or(Rows()));
  }

  Step &step;
  std::vector<Setting> mappings;
  /// By mapping.
  std::vector<Injection> injections;
};

void lowerMetaInject(Step &step) { MetaInject(step).lower(); }

} // namespace

KTRC_STEP(MetaInject, lowerMetaInject);

} // namespace ktrc::frontend
