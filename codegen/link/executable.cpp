#include "codegen/link/executable.h"

#include "codegen/link/linker.h"
#include "codegen/link/object_cache.h"
#include "ir/describe.h"
#include "ir/linking.h"
#include "ir/printer.h"
#include "runtime/base/error.h"

#include <atomic>
#include <dlfcn.h>
#include <future>
#include <set>

namespace ktrc::codegen {

static std::string compileUnit(const Unit &unit, UnitFormat format, const BuildOptions &options) {
  static auto *const compile = [&] {
    void *library = dlopen((options.supportFolder + "/libktrc_llvm.so").c_str(), RTLD_LAZY);
    if (!library)
      fail("cannot load the native back end: {}", dlerror());
    return reinterpret_cast<decltype(&ktrc_compile_unit)>(dlsym(library, "ktrc_compile_unit"));
  }();
  std::string output;
  compile(unit, options.supportFolder + "/inline.bc", format, output);
  return output;
}

/// Stages are named by a digest of their transformation's IR, so that a name always means the same code.
static Unit planUnit(const ir::Module &module, const BuildOptions &options) {
  if (options.interpret)
    return {.main = Unit::Main{"ktrc_interpreted_main", ir::print(module)}};
  Unit unit{.main = Unit::Main{"ktrc_native_main", ir::describe(module).print()}};
  std::set<std::string> seen;
  for (const ir::Document &document : module.documents) {
    // The printer numbers streams as it meets them, whereas code holds their real numbers.
    std::string text = ir::print(document);
    for (const ir::Node &node : document.transformation.nodes)
      for (ir::StreamId output : node.outputs)
        text += fmt::format(" {}", indexOf(output));
    std::string prefix = "stage_" + digestOf(text);
    Unit::Stages part{&document.transformation};
    for (const ir::Node &node : document.transformation.nodes)
      if (node.isStage())
        part.symbols.push_back(fmt::format("{}_{}", prefix, part.symbols.size()));
    unit.main->stages.insert(unit.main->stages.end(), part.symbols.begin(), part.symbols.end());
    if (!part.symbols.empty() && seen.insert(prefix).second)
      unit.parts.push_back(std::move(part));
  }
  return unit;
}

std::string compileWhole(const ir::Module &module, UnitFormat format, const BuildOptions &options) {
  return compileUnit(planUnit(module, options), format, options);
}

static std::vector<std::string> compileParts(const std::vector<Unit::Stages> &parts,
                                             const BuildOptions &options) {
  ObjectCache cache(options.cacheFolder,
                    {options.supportFolder + "/libktrc_llvm.so", options.supportFolder + "/inline.bc",
                     options.supportFolder + "/libktrc_runtime.a"});
  std::vector<std::string> objects(parts.size());
  std::atomic<size_t> next = 0;
  auto work = [&] {
    for (size_t i = next++; i < parts.size(); i = next++)
      objects[i] = cache.get(parts[i].symbols.front(),
                             [&] { return compileUnit({.parts = {parts[i]}}, UnitFormat::Object, options); });
  };
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < std::min<size_t>(parts.size(), std::thread::hardware_concurrency()))
    helpers.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void> &helper : helpers)
    helper.get();
  return objects;
}

/// Interpreted code finds built-ins by name, so the linker must be told which to include.
static void addBuiltins(const ir::Module &module, std::vector<std::string> &symbols) {
  std::set<std::string_view> names;
  for (const ir::Document &document : module.documents)
    for (const ir::Node &node : document.transformation.nodes)
      ir::walk(node.stage, [&](const ir::Instruction &instruction) {
        if (instruction.builtin)
          names.insert(instruction.builtin->name);
      });
  for (std::string_view name : names)
    symbols.push_back(fmt::format("ktrc_{}", name));
}

void buildExecutable(const ir::Module &module, const std::string &path, const BuildOptions &options) {
  Unit unit = planUnit(module, options);
  std::vector<std::string> objects = compileParts(unit.parts, options);
  objects.push_back(compileUnit({.main = std::move(unit.main)}, UnitFormat::Object, options));
  std::vector<std::string> symbols = ir::requiredSymbols(module);
  if (options.interpret)
    addBuiltins(module, symbols);
  linkExecutable({std::move(objects), std::move(symbols), ir::sharedLibrariesOf(module)}, path, options);
}

} // namespace ktrc::codegen
