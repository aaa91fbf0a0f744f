#include "runtime/launch/configuration.h"

#include "runtime/base/ascii.h"
#include "runtime/base/environment.h"
#include "runtime/base/error.h"
#include "runtime/base/split.h"
#include "runtime/encoding/encoding.h"
#include "runtime/io/input_file.h"
#include "runtime/io/path.h"
#include "runtime/io/properties.h"

#include <algorithm>
#include <charconv>
#include <climits>
#include <cstdlib>

#include <sched.h>
#include <unistd.h>

namespace ktrc {
namespace {

/// The first of these variables of the operating system that is not empty.
std::string osVariable(std::initializer_list<const char *> names, const char *fallback = "") {
  for (const char *name : names)
    if (const char *value = getenv(name); value && *value)
      return value;
  return fallback;
}

/// What the JVM's command line would define.
Variables javaOptions() {
  Variables defined;
  for (const char *name : {"OPT", "PENTAHO_DI_JAVA_OPTIONS"}) {
    std::string words = osVariable({name});
    for (std::string_view word : splitAtAny(words, " \t\n"))
      if (word.starts_with("-D")) {
        size_t equals = std::min(word.find('='), word.size());
        defined.set(word.substr(2, equals - 2), std::string(word.substr(std::min(equals + 1, word.size()))));
      }
  }
  for (const char *name : {"KETTLE_HOME", "KETTLE_REPOSITORY", "KETTLE_USER", "KETTLE_PASSWORD",
                           "KETTLE_JNDI_ROOT", "KETTLE_LOG_SIZE_LIMIT", "KETTLE_PLUGIN_PACKAGES"})
    if (std::string value = osVariable({name}); !value.empty())
      defined.set(name, value);
  return defined;
}

/// Adds the JVM's own properties, where no option has defined them.
void addSystemProperties(Variables &properties) {
  // Such as pt_BR.UTF-8@modifier
  std::string locale = osVariable({"LC_ALL", "LC_CTYPE", "LANG"}, "C");
  locale = locale.substr(0, locale.find('@'));
  std::string name = locale.substr(0, locale.find('.'));
  std::optional<Encoding> encoding =
      Encoding::find(locale == name ? "UTF-8" : locale.substr(name.size() + 1));
  if (name == "C" || name == "POSIX")
    name = "en_US";
  size_t cut = std::min(name.find('_'), name.size());

  const Assignment defaults[] = {
      {"user.language", name.substr(0, cut)},
      {"user.country", name.substr(std::min(cut + 1, name.size()))},
      {"file.encoding", std::string(encoding ? encoding->name() : "UTF-8")},
      {"user.home", osVariable({"HOME"}, "?")},
      {"user.name", osVariable({"USER", "LOGNAME"}, "?")},
      {"user.dir", normalisePath(".")},
      {"java.io.tmpdir", "/tmp"},
      {"os.name", "Linux"},
      {"os.arch", "amd64"},
      {"file.separator", "/"},
      {"path.separator", ":"},
      {"line.separator", "\n"},
      {"Internal.Kettle.Version", std::string(kettleVersion)},
      {"Internal.Kettle.Build.Version", std::string(kettleVersion)},
      {"Internal.Kettle.Build.Date", ""},
      {"Internal.Cluster.Size", "1"},
      {"Internal.Slave.Transformation.Number", "0"},
      {"Internal.Slave.Server.Name", "slave-trans-name"},
      {"Internal.Step.Name", "step-name"},
      {"Internal.Step.CopyNr", "0"},
      {"Internal.Step.Partition.ID", "partition-id"},
      {"Internal.Step.Partition.Number", "0"},
      {"Internal.Step.Unique.Number", "0"},
      {"Internal.Step.Unique.Count", "1"},
  };
  for (const auto &[key, value] : defaults)
    if (!properties.find(key))
      properties.set(key, value);
}

/// Each value is expanded at once with those before it, in Java's order. What remains is expanded when used.
Variables kettleProperties() {
  std::string file = kettleFile("kettle.properties");
  std::vector<Property> lines = pathExists(file) ? readProperties(file) : std::vector<Property>();
  if (Property added = {"vfs.sftp.userDirIsRoot", "false"};
      std::ranges::count(lines, added.key, &Property::key) == 0)
    lines.push_back(std::move(added));
  orderAsJava(lines);
  Variables variables;
  for (const Property &line : lines)
    variables.set(line.key, variables.expand(line.value));
  return variables;
}

void chooseLocale(const Variables &properties) {
  std::string language = properties.get("user.language"), country = properties.get("user.country");
  environment.systemLocale = country.empty() ? language : language + "_" + country;
  // Kettle has no German messages, and drops the whole locale with them.
  environment.locale = language == "de" ? "en_US" : environment.systemLocale;
  if (std::string choice = environment.kettleFolder + "/.languageChoice"; pathExists(choice))
    for (const auto &[key, value, section] : readProperties(choice))
      if (key == "LocaleDefault" && !value.empty())
        environment.locale = value;
}

std::optional<size_t> parseCount(std::string_view text) {
  size_t count = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  return error == std::errc() && end == text.end() && count > 0 ? std::optional(count) : std::nullopt;
}

std::string wordsOf(const std::string &path) {
  return access(path.c_str(), R_OK) == 0 ? readFile(path) : std::string();
}

/// The contents of a file of the process's control group, and of each group above it.
std::vector<std::string> controlGroupFiles(std::string_view name) {
  std::vector<std::string> contents = {wordsOf(fmt::format("/sys/fs/cgroup/{}", name))};
  std::string groups = wordsOf("/proc/self/cgroup");
  for (std::string_view line : splitAtAny(groups, "\n"))
    if (line.starts_with("0::/"))
      for (std::string_view group = line.substr(3); group != "/"; group = parentFolder(group))
        contents.push_back(wordsOf(fmt::format("/sys/fs/cgroup{}/{}", group, name)));
  return contents;
}

/// The CPUs that the process's affinity and its control group's quota allow.
unsigned availableCpus() {
  cpu_set_t allowed;
  size_t cpus = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  std::vector<std::string> quotas = controlGroupFiles("cpu.max");
  quotas.push_back(wordsOf("/sys/fs/cgroup/cpu/cpu.cfs_quota_us") +
                   wordsOf("/sys/fs/cgroup/cpu/cpu.cfs_period_us"));
  for (const std::string &quotaAndPeriod : quotas) {
    std::vector<std::string_view> words = splitAtAny(quotaAndPeriod, " \n");
    if (words.size() == 2 && parseCount(words[0]) && parseCount(words[1]))
      cpus = std::min(cpus, (*parseCount(words[0]) - 1) / *parseCount(words[1]) + 1);
  }
  return static_cast<unsigned>(cpus);
}

/// Half of what the machine has and the control group allows.
size_t defaultMemoryLimit() {
  size_t bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  std::vector<std::string> limits = controlGroupFiles("memory.max");
  limits.push_back(wordsOf("/sys/fs/cgroup/memory/memory.limit_in_bytes"));
  for (const std::string &limit : limits)
    bytes = std::min(bytes, parseCount(trimAscii(limit)).value_or(bytes));
  return bytes / 2;
}

/// A count or size from the option, or else the operating system's variable.
std::optional<size_t> readKnob(const std::string *option, std::string_view optionName, const char *variable,
                               size_t highest) {
  std::string text = option ? *option : osVariable({variable});
  if (!option && text.empty())
    return std::nullopt;
  size_t unit = text.empty() ? text.npos : std::string_view("kmgt").find(asciiLower(text.back()));
  size_t shift = unit == text.npos ? 0 : 10 * (unit + 1);
  std::optional<size_t> count = parseCount(std::string_view(text).substr(0, text.size() - (shift != 0)));
  if (!count || *count > highest >> shift)
    fail("{} takes a number from 1 to {}, not '{}'", option ? optionName : variable, highest, text);
  return *count << shift;
}

void tolerate(std::string_view fault) {
  if (fault == "invalid-text")
    environment.tolerateInvalidText = true;
  else if (fault == "misplaced-grouping")
    environment.tolerateMisplacedGrouping = true;
  else if (fault == "unsorted-input")
    environment.tolerateUnsortedInput = true;
  else if (fault == "wrong-separator")
    environment.tolerateWrongSeparator = true;
  else if (fault == "title-line")
    environment.tolerateTitleLine = true;
  else
    fail("--tolerate takes invalid-text, misplaced-grouping, unsorted-input, wrong-separator or title-line, "
         "not '{}'",
         fault);
}

} // namespace

std::string executablePath() {
  char path[PATH_MAX];
  ssize_t size = readlink("/proc/self/exe", path, sizeof path);
  // A bundle's starter has the loader run the executable, under the starter's own name.
  bool isKnown = size > 0 && !baseName({path, static_cast<size_t>(size)}).starts_with("ld-linux");
  return isKnown ? std::string(path, size) : program_invocation_name;
}

std::string schemaRecordPath;

std::string kettleFile(const std::string &name) {
  return pathExists(name) ? name : joinPath(environment.kettleFolder, name);
}

void readKettleSettings() {
  Variables &properties = environment.properties = javaOptions();
  addSystemProperties(properties);
  environment.kettleFolder = joinPath(properties.get("KETTLE_HOME", properties.get("user.home")), ".kettle");
  // The JVM has settled these before Kettle reads its file.
  environment.timeZone = properties.get("user.timezone");
  environment.defaultEncoding = Encoding::named(properties.get("file.encoding")).name();
  chooseLocale(properties);

  kettleProperties().forEach([&](const std::string &key, const std::string &value) {
    if (!properties.find(key))
      properties.set(key, value);
  });
  environment.emptyDiffersFromNull = properties.isOn("KETTLE_EMPTY_STRING_DIFFERS_FROM_NULL");
}

void addPathMapping(const std::string &mapping) {
  size_t equals = mapping.find('=');
  if (equals == 0 || equals == mapping.npos || equals + 1 == mapping.size())
    fail("--map-path takes PREFIX=FOLDER, not '{}'", mapping);
  environment.pathMappings.push_back({mapping.substr(0, equals), normalisePath(mapping.substr(equals + 1))});
}

void applyOptions(const CommandLine &commandLine, const std::string &projectFolder) {
  for (const std::string &mapping : commandLine.all("--map-path"))
    addPathMapping(mapping);
  for (const std::string &faults : commandLine.all("--tolerate"))
    for (std::string_view fault : splitAtAny(faults, ","))
      tolerate(fault);
  if (const std::string *name = commandLine.find("--default-encoding"))
    environment.defaultEncoding = Encoding::named(*name).name();

  if (const std::string *path = commandLine.find("--record-schemas"))
    schemaRecordPath = normalisePath(*path);

  if (const std::string *path = commandLine.find("--offset-file"))
    environment.properties.set("KTRC_OFFSET_FILE", normalisePath(*path));
  std::string grants;
  for (const std::string &folder : commandLine.all("--allow-read"))
    grants += normalisePath(folder) + '\n';
  // Only the command line grants: a properties file that a job has written must not.
  if (environment.properties.unset("KTRC_ALLOW_READ"); !grants.empty())
    environment.properties.set("KTRC_ALLOW_READ", grants);

  const std::string *chosenFolder = commandLine.find("--project-dir");
  if (chosenFolder && !isFolder(*chosenFolder))
    fail("--project-dir names '{}', which is not a folder", *chosenFolder);
  environment.projectFolder = normalisePath(chosenFolder ? *chosenFolder
                                            : projectFolder.starts_with('/')
                                                ? projectFolder
                                                : joinPath(parentFolder(executablePath()), projectFolder));

  auto knob = [&](std::string_view option, const char *variable, size_t highest) {
    return readKnob(commandLine.find(option), option, variable, highest);
  };
  std::optional<size_t> threads = knob("--threads", "KTRC_THREADS", 1024);
  environment.threads = threads ? static_cast<unsigned>(*threads) : availableCpus();
  std::optional<size_t> memoryLimit = knob("--memory-limit", "KTRC_MEMORY_LIMIT", size_t{1} << 50);
  environment.memoryLimit = memoryLimit ? *memoryLimit : defaultMemoryLimit();
  environment.batchRows = knob({}, "KTRC_BATCH_ROWS", 1 << 24).value_or(environment.batchRows);
  environment.chunkBytes = knob({}, "KTRC_CHUNK_BYTES", 1 << 30).value_or(environment.chunkBytes);
}

} // namespace ktrc
