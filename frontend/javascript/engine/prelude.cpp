#include "frontend/javascript/engine/prelude.h"

#include "frontend/lowering/values.h"
#include "frontend/project.h"
#include "runtime/base/error.h"
#include "runtime/java/table.h"
#include "runtime/javascript/kettle_functions.h"
#include "runtime/quickjs/compile.h"
#include "runtime/quickjs/rewrite.h"

namespace ktrc::frontend::js {

// Defines a string for each file: `rhinoPrelude` and so on.
#include "preludes.inc"

using quickjs::quoted;

static std::string describeLayout(const Layout &layout) {
  std::string list;
  for (const FieldMeta &field : layout)
    list +=
        fmt::format("{{name: {}, type: {}, length: {}, precision: {}, mask: {}, origin: {}, format: {}}}, ",
                    quoted(field.name), quoted(kettleTypeName(field.type)), field.length, field.precision,
                    quoted(field.mask), quoted(field.origin), quoted(describeFormat(field).print()));
  return "[" + list + "]";
}

static std::string describeStep(const ScriptStep &script, const Usage &usage,
                                const std::vector<size_t> &passed) {
  std::string tabs, positions;
  for (const auto &tab : script.tabs)
    if (usage.mentions(tab->name))
      tabs += fmt::format("{}: {}, ", quoted(tab->name), quoted(tab->source));
  for (size_t position : passed)
    positions += fmt::format("{}, ", position);
  return fmt::format("$ktrc.script = {{input: {}, output: {}, passed: [{}], tabs: {{{}}}}};",
                     describeLayout(script.input), describeLayout(script.output), positions, tabs);
}

static void link(Project &project, std::span<const std::string_view> sources) {
  std::set<std::string> symbols;
  for (const Attr &symbol : project.module.settings["links"].items())
    symbols.insert(symbol.text());
  for (std::string &symbol : java::symbolsOfTable())
    symbols.insert(std::move(symbol));
  for (const javascript::KettleFunction &row : javascript::kettleFunctions())
    symbols.insert(fmt::format("ktrc_{}", row.builtin));
  constexpr std::string_view mention = "builtin(\"";
  for (std::string_view source : sources)
    for (size_t at; (at = source.find(mention)) != std::string_view::npos;) {
      source.remove_prefix(at + mention.size());
      symbols.insert(fmt::format("ktrc_{}", source.substr(0, source.find('"'))));
    }
  project.module.settings.set("links", Attr::list({symbols.begin(), symbols.end()}));
}

std::vector<std::string> compilePrelude(Project &project, const ScriptStep &script, const Usage &usage,
                                        const std::vector<size_t> &passed, bool usesXml) {
  std::string description = describeStep(script, usage, passed);
  std::vector<std::string_view> sources = {rhinoPrelude, javaPrelude, runPrelude};
  sources.push_back(script.isJobEntry ? jobPrelude : stepPrelude);
  if (script.isCompatible)
    sources.push_back(valuePrelude);
  if (usesXml || usage.hidesCode)
    sources.push_back(xmlPrelude);
  link(project, sources);
  sources.insert(sources.begin(), description);

  std::vector<std::string> code;
  for (std::string_view source : sources) {
    try {
      code.push_back(quickjs::compile(std::string(source), {}));
    } catch (const quickjs::CompileError &error) {
      fail("line {} of a prelude is faulty: {}", error.line, error.message);
    }
  }
  return code;
}

} // namespace ktrc::frontend::js
