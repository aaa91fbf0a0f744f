// Reads properties and INI files as rows, and writes rows as properties.
#include "runtime/base/builtin.h"
#include "runtime/engine/operator.h"
#include "runtime/io/output_file.h"
#include "runtime/io/path.h"
#include "runtime/io/properties.h"
#include "runtime/io/time_stamp.h"
#include "runtime/time/date_format.h"

#include <algorithm>
#include <unordered_set>

namespace ktrc {
namespace {

using Properties = std::vector<Property>;

Properties &loadProperties(Context &context, Str path) {
  auto &properties = context.arena.make<Properties>(readProperties(std::string(path)));
  orderAsJava(properties);
  return properties;
}

/// An empty section stands for all.
Properties &loadIni(Context &context, Str path, Str encoding, Str section) {
  auto &properties = context.arena.make<Properties>(readIni(std::string(path), encoding));
  mergeRepeats(properties);
  // A value may refer to another as ${section/key}, or within its own section as ${key}.
  Variables everywhere;
  std::map<std::string, Variables> bySection;
  for (const Property &property : properties)
    everywhere.set(property.section + "/" + property.key, property.value);
  for (const Property &property : properties)
    bySection.try_emplace(property.section, everywhere).first->second.set(property.key, property.value);
  for (Property &property : properties)
    if (property.value.find("${") != std::string::npos)
      property.value = bySection[property.section].expand(property.value);

  std::erase_if(properties,
                [&](const Property &property) { return !section.empty() && property.section != section; });
  if (properties.empty() && !section.empty())
    fail("'{}' has nothing in a section [{}]", path, section);
  return properties;
}

int64_t countOf(const Properties &properties) noexcept { return std::ssize(properties); }

template <std::string Property::*part>
Str partOf(Context &context, const Properties &properties, int64_t index) noexcept {
  return context.arena.copy(properties[index].*part);
}

/// Rows start with a key, a value and, unless the step names the file, a file's name. Only the first row of a
/// key is written, and passed on.
class WriteProperties final : public Operator {
public:
  using Operator::Operator;

  void consume(Work &work, size_t, const Batch &rows) override {
    for (size_t i = 0; i < rows.size; ++i) {
      const Value *row = rows.row(i);
      work.context.origin = rows.origins[i];
      if (row[0].isNull())
        fail("a property's key is null");
      Target &target = targets[settings["file"].isSet() ? ownPath() : localPath(row[2].text())];
      if (!target.keys.emplace(row[0].text()).second)
        continue;
      target.properties.push_back({std::string(row[0].text()), std::string(row[1].text())});
      carry(work.output().append(rows.origins[i]), 0, row, 0);
      work.count(Counter::Output);
    }
  }

  void close(Outcome outcome) override {
    if (outcome == Outcome::Discard)
      return;
    for (auto &[path, target] : targets) {
      Properties all = settings["append"].flag() && pathExists(path) ? readProperties(path) : Properties();
      all.insert(all.end(), target.properties.begin(), target.properties.end());
      orderAsJava(all);
      if (settings["createFolder"].flag())
        createParentFolders(path);
      OutputFile file(path);
      file.write(printProperties(all, expanded("comment"), javaDateText(currentMillis())));
      file.publish();
      if (settings["addToResult"].flag())
        step.scope->addResultFile(path, step.name);
    }
  }

private:
  struct Target {
    Properties properties;
    std::unordered_set<std::string> keys;
  };

  const std::string &ownPath() {
    if (namedPath.empty())
      namedPath = localPath(expanded("file") + timeStamp(settings["timeMask"].text()) + expanded("suffix"));
    return namedPath;
  }

  std::string namedPath;
  std::map<std::string, Target> targets;
};

} // namespace

KTRC_BUILTIN(properties_load, loadProperties, Reads);
KTRC_BUILTIN(properties_load_ini, loadIni, Reads);
KTRC_BUILTIN(properties_count, countOf, Reads);
KTRC_BUILTIN(properties_key, partOf<&Property::key>, Reads);
KTRC_BUILTIN(properties_value, partOf<&Property::value>, Reads);
KTRC_BUILTIN(properties_section, partOf<&Property::section>, Reads);
KTRC_OPERATOR(properties_write, WriteProperties);

} // namespace ktrc
