#include "runtime/launch/command_line.h"

#include "runtime/base/ascii.h"
#include "runtime/base/error.h"

#include <algorithm>

namespace ktrc {
namespace {

enum class Tool : uint8_t { Both, Pan, Kitchen };

struct Option {
  std::string_view name;
  /// Empty for a switch.
  std::string_view operand;
  /// Empty for one that is merely accepted.
  std::string_view help;
  Tool tool = Tool::Both;
};

constexpr Option knownOptions[] = {
    {"param", ":NAME=VALUE", "Set a parameter"},
    {"listparam", "", "List the parameters and exit with 7"},
    {"level", "=LEVEL", "Nothing, Error, Minimal, Basic (the default), Detailed, Debug or Rowlevel"},
    {"logfile", "=FILE", "Append a copy of the log to the file"},
    {"version", "", "Log the version of Kettle that is reproduced"},
    {"--map-path", " PREFIX=FOLDER", "Find paths that start with the prefix in the folder"},
    {"--project-dir", " FOLDER", "Where the project's files lie"},
    {"--default-encoding", " NAME", "The encoding of files for which a step names none"},
    {"--tolerate", " FAULT,...",
     "Do as Kettle does on invalid-text, misplaced-grouping, unsorted-input, wrong-separator or title-line"},
    {"--record-schemas", " FILE", "Note the columns of queries there, for ktrc --schemas"},
    {"--allow-read", " FOLDER", "Let a StreamSets pipeline's scripts load libraries from this tree",
     Tool::Pan},
    {"--offset-file", " FILE", "Where a StreamSets pipeline's Directory origin keeps its offset", Tool::Pan},
    {"--stats-json", " FILE", "Write the rows and times of all steps there"},
    {"--threads", " COUNT", "How many threads work on rows"},
    {"--memory-limit", " SIZE", "What a step may hold before it spills to disk, such as 512M"},
    {"--help", "", "Show this text"},
    {"log", "="},
    {"file", "="},
    {"rep", "="},
    {"user", "="},
    {"pass", "="},
    {"trustuser", "="},
    {"dir", "="},
    {"norep"},
    {"listdir"},
    {"listrep"},
    {"maxloglines", "="},
    {"maxlogtimeout", "="},
    {"initialDir", "="},
    {"zip", "="},
    {"uuid", "="},
    {"trans", "=", "", Tool::Pan},
    {"listtrans", "", "", Tool::Pan},
    {"exprep", "=", "", Tool::Pan},
    {"safemode", "", "", Tool::Pan},
    {"metrics", "", "", Tool::Pan},
    {"jarfile", "=", "", Tool::Pan},
    {"stepname", "=", "", Tool::Pan},
    {"copynum", "=", "", Tool::Pan},
    {"job", "=", "", Tool::Kitchen},
    {"listjobs", "", "", Tool::Kitchen},
    {"export", "=", "", Tool::Kitchen},
    {"custom", "=", "", Tool::Kitchen},
};

struct Match {
  const Option *option = nullptr;
  std::optional<std::string_view> value;
};

Match matchOption(std::string_view word, bool isJob) {
  word = trimAscii(word);
  if (!word.starts_with('-') && !word.starts_with('/'))
    return {};
  if (!word.starts_with("--"))
    word.remove_prefix(1);
  for (size_t cut : {word.npos, word.find('='), word.find(':')})
    for (const Option &option : knownOptions)
      if (option.name == word.substr(0, cut) && option.tool != (isJob ? Tool::Pan : Tool::Kitchen))
        return {&option, cut == word.npos ? std::nullopt : std::optional(word.substr(cut + 1))};
  return {};
}

} // namespace

CommandLine::CommandLine(std::span<const char *const> words, bool isJob) {
  std::vector<std::string_view> kept(words.begin(), words.end());
  std::erase(kept, "");
  for (auto word = kept.begin(); word != kept.end(); ++word) {
    auto [option, value] = matchOption(*word, isJob);
    if (!option) {
      arguments.emplace_back(*word);
      continue;
    }
    if (!value && !option->operand.empty() && word + 1 == kept.end())
      fail("the option {} needs a value", *word);
    if (!value)
      value = option->operand.empty() ? "Y" : *++word;
    if (option->name != "param") {
      options.push_back({std::string(option->name), std::string(*value)});
      continue;
    }
    size_t equals = value->find('=');
    if (equals == value->npos)
      fail("the parameter '{}' needs a value, as in -param:NAME=VALUE", *value);
    parameters.push_back(
        {std::string(trimAscii(value->substr(0, equals))), std::string(value->substr(equals + 1))});
  }
}

const std::string *CommandLine::find(std::string_view option) const {
  auto found = std::ranges::find(options.rbegin(), options.rend(), option, &Assignment::name);
  return found == options.rend() ? nullptr : &found->value;
}

std::vector<std::string> CommandLine::all(std::string_view option) const {
  std::vector<std::string> values;
  for (const auto &[name, value] : options)
    if (name == option)
      values.push_back(value);
  return values;
}

bool CommandLine::isOn(std::string_view option) const {
  const std::string *value = find(option);
  return value && (equalsIgnoringAsciiCase(*value, "Y") || equalsIgnoringAsciiCase(*value, "true"));
}

std::string describeOptions() {
  std::string text;
  for (const Option &option : knownOptions)
    if (!option.help.empty()) {
      std::string usage =
          fmt::format("{}{}{}", option.name[0] == '-' ? "" : "-", option.name, option.operand);
      text += fmt::format("  {:26}{}\n", usage, option.help);
    }
  return text;
}

} // namespace ktrc
