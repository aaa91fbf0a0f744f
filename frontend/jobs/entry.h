// What the function that lowers a kind of job entry works with. It turns tags into the settings of one of the
// runtime's entries:
//
//   static void lowerFileExists(Entry &entry) { entry.call("file.exists").text("file", "filename"); }
//   KTRC_JOB_ENTRY(FILE_EXISTS, lowerFileExists);
#pragma once

#include "frontend/project.h"
#include "runtime/base/registry.h"

namespace ktrc::frontend {

struct StampTags {
  std::string_view date = "add_date";
  std::string_view time = "add_time";
  std::string_view useFormat = "SpecifyFormat";
  std::string_view format = "date_time_format";
  /// With no tag, the time always goes before the extension.
  std::string_view beforeExtension = "AddDateBeforeExtension";
};

class Entry {
public:
  Entry(Project &project, const ir::Document &job, Setting element)
      : project(project), job(job), element(element) {}

  Setting operator[](std::string_view tag) const { return element[tag]; }

  /// Names the runtime's entry.
  Entry &call(std::string_view kind);
  Entry &set(std::string_view key, Attr value);
  /// These copy a tag to a setting.
  Entry &text(std::string_view key, std::string_view tag);
  Entry &flag(std::string_view key, std::string_view tag, bool ifEmpty = false);
  /// The setting is the option as it is spelt here. An empty tag gives the first.
  Entry &choice(std::string_view key, std::string_view tag, std::initializer_list<std::string_view> options);
  /// Copies the `<field>` lines under `<fields>` to a list, given pairs of a key and a tag.
  Entry &fields(std::string_view key,
                std::initializer_list<std::pair<std::string_view, std::string_view>> columns);
  /// Reads a table of files or folders with wildcards, for the runtime's `readLines` and `forEachFile`.
  Entry &fileLines();
  /// The same for a table of sources and destinations, with the options that copying and moving share.
  Entry &transferLines();
  /// Reads a condition on a number, for the runtime's `meetsCondition`.
  Entry &comparison();
  /// Reads when an entry that works on many files counts as a success, for the runtime's Tally.
  Entry &successCondition(std::string_view limitTag, std::string_view errorsLess = "success_if_errors_less");
  /// Reads how the time is added to a file's name, for the runtime's `stampedName`.
  Entry &stamp(std::string_view key, const StampTags &tags);
  /// Reads what zipping and unzipping share.
  Entry &archiveOptions(std::string_view afterwardsTag, std::string_view createTag);
  /// Reads what the runtime's `treatEachFile` needs, given the entry's own spellings of three choices.
  Entry &sortingOptions(std::string_view errorsLess, std::string_view onlyGood, std::string_view onlyBad);
  /// Reads the positional arguments, the use of result rows and the log file of a child or a command.
  Entry &invocation();
  /// Spares the error count, which is otherwise reset before the entry runs.
  Entry &keepErrors() { return set("keepsErrors", true); }

  Project &project;
  const ir::Document &job;
  const Setting element;
  ir::Entry lowered = {.settings = Attr::dict({})};
  /// Whether success and failure hops lead on from here.
  bool evaluates = true;
};

struct JobEntryKind {
  /// The `<type>` in the file.
  std::string_view id;
  void (*lower)(Entry &entry);
};

std::span<const JobEntryKind> allJobEntryKinds();

} // namespace ktrc::frontend

#define KTRC_JOB_ENTRY(id, function)                                                                         \
  KTRC_TABLE_ROW(ktrc_job_entries, ::ktrc::frontend::JobEntryKind) jobEntry_##id = {#id, function}
